//! The review's rows. Each has two lines, which are cut short: the detail has the rest.

use egui::{Align, Color32, Layout, Rect, RichText, ScrollArea, Sense, Ui, UiBuilder, vec2};
use occlide::scan::Standing;

use super::theme;
use crate::terminal::count;
use crate::window::review::{ClashList, Entry, Mends};

const ROW_HEIGHT: f32 = 34.0;
const GAP: f32 = 2.0;
/// The detail gives way until the list has this much.
pub const TEN_ROWS_HEIGHT: f32 = 10.0 * (ROW_HEIGHT + GAP);

#[derive(Default)]
pub struct Rows {
    /// The choice that was last scrolled to.
    followed: Option<usize>,
}

impl Rows {
    /// Returns the lead clash of the entry that was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        list: &mut ClashList,
        mends: &Mends,
        height: f32,
    ) -> Option<usize> {
        let has_new_choice = std::mem::replace(&mut self.followed, list.chosen) != list.chosen;
        let area = ScrollArea::vertical().id_salt("clashes").auto_shrink(false);
        // The last row would be hard to read.
        ui.spacing_mut().scroll.fade.strength = 0.0;
        let mut clicked = None;
        area.max_height(height).animated(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = GAP;
            for entry in list.listed() {
                let size = vec2(ui.available_width(), ROW_HEIGHT);
                let (area, response) = ui.allocate_exact_size(size, Sense::CLICK);
                if has_new_choice && list.chosen == Some(entry) {
                    response.scroll_to_me(None);
                }
                if ui.is_rect_visible(area) {
                    row(ui, area, response.contains_pointer(), (list, mends), entry); }
                if response.clicked() {
                    clicked = list.entries[entry].clashes().next();
                }
            }
            if let folded @ 1.. = list.entries.iter().filter(|one| one.is_folded).count() {
                let text = count(folded, "that is minor or at rest", "that are minor or at rest");
                (ui.checkbox(&mut list.shows_folded, format!("Show {text}")))
                    .on_hover_text("Folds of a limb, soles that barely sink, and what crosses in the rest pose too");
            }
        });
        clicked
    }
}

fn row(
    ui: &mut Ui,
    area: Rect,
    is_hovered: bool,
    (list, mends): (&ClashList, &Mends),
    index: usize,
) {
    let entry = &list.entries[index];
    let (fill, faint) = match (list.chosen == Some(index), is_hovered) {
        (true, _) => (theme::ACCENT, theme::BRIGHT),
        (false, true) => (theme::LINE, theme::TEXT),
        (false, false) => (theme::CARD, theme::FAINT),
    };
    ui.painter().rect_filled(area, 4.0, fill);
    let colour = if entry.is_accepted() {
        faint
    } else {
        theme::BRIGHT
    };
    let title = RichText::new(format!("{}. {}", index + 1, entry.lead().title)).color(colour);
    let mended = mends
        .standing(list, index)
        .map(|word| (word.into(), theme::PASSED));
    let standing = mended
        .or(standing(entry))
        .map(|(word, colour)| RichText::new(word).small().color(colour));

    let small = |text: String| RichText::new(text).small().color(faint);
    let more = (entry.faults.len() > 1).then(|| format!("+{}", entry.faults.len() - 1));
    let severity = list.clashes(index).next().and_then(|lead| lead.severity);
    let severity = severity.map(|severity| format!("severity {severity:.0}"));
    let figures = Vec::from_iter([more, severity].into_iter().flatten()).join(" · ");

    let (upper, lower) = area
        .shrink2(vec2(6.0, 2.0))
        .split_top_bottom_at_fraction(0.54);
    line(ui, upper, title, standing);
    line(
        ui,
        lower,
        small(entry.lead().when.clone()),
        Some(small(figures)),
    );
}

/// The text on the left gets the room that the one on the right leaves.
fn line(ui: &mut Ui, area: Rect, left: RichText, right: Option<RichText>) {
    let from_right = Layout::right_to_left(Align::Center);
    let mut ui = ui.new_child(UiBuilder::new().max_rect(area).layout(from_right));
    ui.spacing_mut().interact_size.y = area.height();
    if let Some(right) = right {
        ui.label(right);
    }
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        theme::one_line(ui, left)
    });
}

fn standing(entry: &Entry) -> Option<(String, Color32)> {
    Some(match entry.standing? {
        Standing::Known => ("accepted".into(), theme::PASSED),
        worse => (worse.to_string(), theme::COLLIDING),
    })
}

//! The review's rows.

use egui::{Align, Color32, Frame, Layout, Rect, RichText, ScrollArea, Sense, Ui, UiBuilder, vec2};
use occlide::scan::{Clash, Standing};

use super::theme;
use crate::scan::{caveat, length};
use crate::terminal::count;
use crate::window::review::{ClashList, Entry};

/// Of a row that has yet to be seen.
const GUESSED_HEIGHT: f32 = 56.0;

/// Names wrap, so rows differ in height. Each is laid out only while it shows.
#[derive(Default)]
pub struct Rows {
    heights: Vec<f32>,
    /// The choice that was last scrolled to.
    followed: Option<usize>,
}

impl Rows {
    /// Returns the entry that was clicked.
    pub fn show(&mut self, ui: &mut Ui, list: &mut ClashList) -> Option<usize> {
        self.heights.resize(list.entries.len(), GUESSED_HEIGHT);
        let has_new_choice = std::mem::replace(&mut self.followed, list.chosen) != list.chosen;
        let area = ScrollArea::vertical().id_salt("clashes").auto_shrink(false);
        let mut clicked = None;
        area.animated(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            for entry in list.listed() {
                let is_wanted = has_new_choice && list.chosen == Some(entry);
                let size = vec2(ui.available_width(), self.heights[entry]);
                if !is_wanted && !ui.is_rect_visible(Rect::from_min_size(ui.cursor().min, size)) {
                    ui.allocate_space(size);
                    continue;
                }
                let builder = UiBuilder::new().id_salt(entry).sense(Sense::CLICK);
                let row = ui
                    .scope_builder(builder, |ui| row(ui, list, entry))
                    .response;
                self.heights[entry] = row.rect.height();
                if is_wanted {
                    row.scroll_to_me(None);
                }
                clicked = clicked.or(row.clicked().then_some(entry));
            }
            let at_rest = (0..list.entries.len()).filter(|&entry| list.lead(entry).at_rest);
            if let at_rest @ 1.. = at_rest.count() {
                let text = count(at_rest, "that crosses at rest", "that cross at rest");
                (ui.checkbox(&mut list.shows_rest, format!("Show {text}")))
                    .on_hover_text("They cross in the rest pose too, and get no worse");
            }
        });
        clicked
    }
}

fn row(ui: &mut Ui, list: &ClashList, index: usize) {
    let entry = &list.entries[index];
    let is_chosen = list.chosen == Some(index);
    let (fill, faint) = match (is_chosen, ui.response().hovered()) {
        (true, _) => (theme::ACCENT, theme::BRIGHT),
        (false, true) => (theme::LINE, theme::TEXT),
        (false, false) => (theme::CARD, theme::FAINT),
    };
    let frame = Frame::new().fill(fill).corner_radius(5).inner_margin(6);
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.spacing_mut().interact_size.y = 14.0;
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            if let Some((word, colour)) = standing(entry) {
                ui.label(RichText::new(word).small().color(colour));
            }
            ui.with_layout(Layout::top_down(Align::Min), |ui| {
                let colour = if entry.is_accepted() {
                    faint
                } else {
                    theme::BRIGHT
                };
                ui.label(RichText::new(format!("{}. {}", index + 1, entry.title)).color(colour));
            });
        });
        let small = |ui: &mut Ui, text: String| ui.label(RichText::new(text).small().color(faint));
        if !entry.others.is_empty() {
            small(ui, format!("also {}", entry.others));
        }
        let is_one = matches!(&entry.frames[..], [only] if only.start() == only.end());
        let frames = format!("{} {}", if is_one { "frame" } else { "frames" }, entry.when);
        match entry.clip.is_empty() {
            true => small(ui, frames),
            false => small(ui, format!("{}, {frames}", entry.clip)),
        };
        small(ui, measures(list.lead(index)));
        if let Some(growth) = &entry.growth {
            ui.label(RichText::new(growth).small().color(theme::COLLIDING));
        }
        if let Some(note) = &entry.note {
            ui.label(RichText::new(note).small().italics().color(theme::PASSED));
        }
    });
}

fn standing(entry: &Entry) -> Option<(String, Color32)> {
    Some(match entry.standing? {
        Standing::Known => ("accepted".into(), theme::PASSED),
        worse => (worse.to_string(), theme::COLLIDING),
    })
}

/// An older scan's JSON has only the size.
fn measures(clash: &Clash) -> String {
    let measures = [
        (clash.severity).map(|severity| format!("severity {severity:.0}")),
        (clash.depth).map(|_| format!("{} deep", length(clash.depth))),
        (clash.visible).map(|share| format!("{:.0}% visible", 100.0 * share)),
        (clash.size.filter(|_| clash.severity.is_none()))
            .map(|_| format!("size {}", length(clash.size))),
        caveat(clash).map(Into::into),
        clash.at_rest.then(|| "at rest".into()),
    ];
    Vec::from_iter(measures.into_iter().flatten()).join(" · ")
}

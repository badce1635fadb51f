//! All about the chosen row, under the list: its measures, its note, and each of its faults.

use egui::{Label, RichText, ScrollArea, Sense, Ui};
use occlide::scan::Clash;

use super::theme;
use crate::scan::{caveat, length, source_frames};
use crate::terminal::printable;
use crate::window::review::{ClashList, Mends, in_words};

/// Returns the clash of the fault that was clicked.
pub fn show(ui: &mut Ui, list: &ClashList, mends: &Mends) -> Option<usize> {
    let (entry, visited) = list.chosen_entry().zip(list.visited)?;
    let area = ScrollArea::vertical().id_salt(("detail", list.chosen));
    let mut clicked = None;
    area.min_scrolled_height(0.0)
        .auto_shrink(false)
        .show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            let small = |text: &str, colour| RichText::new(text).small().color(colour);
            ui.label(small(
                &measures(&list.findings.clashes[visited]),
                theme::TEXT,
            ));
            if let Some(growth) = &entry.growth {
                ui.label(small(growth, theme::COLLIDING));
            }
            if let Some(note) = &entry.note {
                ui.label(small(note, theme::PASSED).italics());
            }
            for change in mends.changes_of(list.findings.clashes[visited].event) {
                let colour = if change.reason.is_some() {
                    theme::TEXT
                } else {
                    theme::PASSED
                };
                ui.label(small(&printable(in_words(change)), colour));
            }
            for fault in &entry.faults {
                let colour = match fault.clashes.contains(&visited) {
                    true => theme::BRIGHT,
                    false => theme::FAINT,
                };
                let text = small(&format!("• {} · {}", fault.title, fault.when), colour);
                let label = ui.add(Label::new(text).sense(Sense::CLICK));
                if label.on_hover_text("Go to it").clicked() {
                    clicked = fault.clashes.first().copied();
                }
            }
        });
    clicked
}

/// An older scan's JSON has only the size.
fn measures(clash: &Clash) -> String {
    let measures = [
        clash
            .kind
            .filter(|_| !clash.at_rest)
            .map(|kind| kind.to_string()),
        (clash.severity).map(|severity| format!("severity {severity:.0}")),
        (clash.depth).map(|_| format!("{} deep", length(clash.depth))),
        (clash.visible).map(|share| format!("{:.0}% visible", 100.0 * share)),
        (clash.size.filter(|_| clash.severity.is_none()))
            .map(|_| format!("size {}", length(clash.size))),
        source_frames(clash).map(|frames| format!("in its file {frames}")),
        caveat(clash).map(Into::into),
        clash.at_rest.then(|| "at rest".into()),
    ];
    Vec::from_iter(measures.into_iter().flatten()).join(" · ")
}

//! The table of what boxes and each method say about the same frame.

use egui::{RichText, Ui};
use occlide::Verdict;

use super::theme;
use crate::window::editor::Editor;
use crate::window::overlay::{COLUMNS, Comparison};

const MOST_ROWS: usize = 40;

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    theme::heading(ui, "Compare");
    ui.label("Boxes and all three methods test the same frame. Where one differs from exact, it is marked.");

    let heading = |column: usize| RichText::new(COLUMNS[column]).color(theme::FAINT);
    let frames = editor.comparison.frames;
    theme::heading(ui, &format!("Frames wrong, of {frames}"));
    cells(ui, heading);
    cells(ui, |column| {
        let wrong = editor.comparison.wrong_frames[column];
        let colour = if wrong > 0 { theme::WRONG } else { theme::TEXT };
        RichText::new(wrong.to_string()).size(17.0).color(colour)
    });
    if ui.button("Count again").clicked() {
        editor.comparison = Comparison::default();
    }

    theme::heading(ui, "This frame");
    let rows = &editor.comparison.rows;
    if rows.is_empty() {
        ui.weak("No boxes overlap, so all four say apart.");
    } else {
        cells(ui, heading);
    }
    for row in rows.iter().take(MOST_ROWS) {
        theme::coloured_line(ui, theme::BRIGHT, editor.pair_name(row.pair));
        cells(ui, |column| {
            match (row.verdicts[column], row.is_wrong(column)) {
                (Verdict::Colliding, true) => wrong("false hit"),
                (_, true) => wrong("missed"),
                (verdict, false) => {
                    RichText::new(theme::verdict(verdict).0).color(theme::verdict(verdict).1)
                }
            }
        });
        ui.add_space(3.0);
    }
    if rows.len() > MOST_ROWS {
        ui.weak(format!("and {} more", rows.len() - MOST_ROWS));
    }
}

fn wrong(text: &str) -> RichText {
    RichText::new(format!(" {text} "))
        .color(theme::WELL)
        .background_color(theme::WRONG)
}

/// A row with a cell for each of [`COLUMNS`].
fn cells(ui: &mut Ui, cell: impl Fn(usize) -> RichText) {
    ui.columns(COLUMNS.len(), |columns| {
        for (column, ui) in columns.iter_mut().enumerate() {
            theme::one_line(ui, cell(column));
        }
    });
}

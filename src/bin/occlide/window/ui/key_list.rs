//! The list of keys that the window shows.

use egui::{Grid, RichText, Ui};

use super::theme;

const LISTED: [(&str, &[(&str, &str)]); 5] = [
    (
        "Camera",
        &[
            ("Drag the background", "Orbit"),
            ("Right or middle drag", "Pan"),
            ("Wheel", "Zoom"),
            ("F", "Frame the selection, or everything"),
        ],
    ),
    (
        "Actors",
        &[
            ("Click, N, Esc", "Select, select the next, select none"),
            ("Drag", "Move; with Shift lift, with Ctrl turn"),
            ("Q, E", "Turn"),
            ("-, +", "Scale"),
            ("D, Delete", "Duplicate, remove"),
        ],
    ),
    (
        "Time",
        &[
            ("Space", "Play or pause"),
            ("←, →", "Step one frame"),
            ("Home", "Reset the time"),
        ],
    ),
    (
        "Review",
        &[
            ("R, S", "The panel; scan"),
            ("↓, ↑, Esc", "The next clash, the previous, none"),
            ("A", "Accept it, with a note"),
            ("K, J", "Mend it; compare before and after"),
            ("H", "Hide the marks, or show them"),
        ],
    ),
    (
        "Window",
        &[
            ("0, 1 to 6", "The duel, the lessons"),
            ("M", "The next method"),
            ("T, G, B, V", "Sweep, distance, depth, volume"),
            ("W, Shift+W", "The separation; apply it"),
            ("I, C, P, X", "Inspector, compare, plots, X-ray"),
            ("Ctrl+O, Ctrl+S, F5", "Open, save, reload"),
            ("Ctrl+Z, Ctrl+Y", "Undo, redo"),
            ("Ctrl+-, Ctrl++", "Smaller or larger text"),
            ("F12", "Capture a frame with RenderDoc"),
            ("F1, Ctrl+Q", "This list, quit"),
        ],
    ),
];

pub fn show(ui: &mut Ui) {
    for (heading, keys) in LISTED {
        theme::heading(ui, heading);
        let grid = Grid::new(heading).min_col_width(140.0).min_row_height(14.0);
        grid.show(ui, |ui| {
            for (key, action) in keys {
                ui.label(RichText::new(*key).color(theme::BRIGHT));
                ui.label(*action);
                ui.end_row();
            }
        });
    }
}

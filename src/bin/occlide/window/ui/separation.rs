//! The separations of the pose on screen, each with a button that applies it.

use egui::Ui;
use occlide::Axes;

use super::theme::{self, choice, coloured_line};
use crate::window::editor::Editor;

const LEVEL: Axes = Axes::Plane([0.0, 1.0, 0.0]);

/// It shows nothing while the switch is off.
pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let (Some(_), Some(axes)) = (editor.asked().separation, &mut editor.questions.separation)
    else {
        return;
    };
    ui.horizontal(|ui| {
        ui.weak("Move");
        choice(ui, axes, Axes::All, "any way");
        choice(ui, axes, LEVEL, "level").on_hover_text("Keep its height, as on the ground");
    });
    let found = editor.separations().map(<[_]>::to_vec);
    let remark = match found.as_deref() {
        None if editor.stands_still() => Some("Searching…"),
        None => Some("Pause to find the way out (Space)."),
        Some([]) => Some("No two actors need parting."),
        Some(_) => None,
    };
    if let Some(remark) = remark {
        ui.horizontal(|ui| ui.weak(remark));
    }
    for separation in found.into_iter().flatten() {
        let gizmo = editor.separation_gizmo(&separation);
        ui.horizontal(|ui| {
            let button = ui.add_enabled(separation.step.is_some(), egui::Button::new("Apply"));
            if button.on_hover_text("Make this move (Shift+W)").clicked() {
                editor.apply_separation(separation);
            }
            coloured_line(ui, theme::srgb(gizmo.colour), gizmo.label);
        });
    }
}

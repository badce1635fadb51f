//! The bar along the top: files, lessons and tools.

use clap::ValueEnum;
use egui::{Align, Layout, Ui};

use super::dialog::Dialog;
use super::theme::{self, toggle};
use crate::window::editor::Editor;
use crate::window::scene::{Lesson, Source};
use crate::window::tool::Tool;

/// In a narrower bar, the lessons fold into a menu.
const UNFOLDED_WIDTH: f32 = 1150.0;

pub fn show(ui: &mut Ui, editor: &mut Editor, dialog: &mut Option<Dialog>) {
    let is_wide = ui.available_width() >= UNFOLDED_WIDTH;
    ui.horizontal(|ui| {
        ui.menu_button("File", |ui| file_menu(ui, editor, dialog));
        if is_wide {
            ui.separator();
            ui.weak("Lessons");
            scenes(ui, editor);
        } else {
            ui.menu_button("Lessons", |ui| scenes(ui, editor));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Keys").clicked() {
                *dialog = Some(Dialog::Keys);
            }
            for (tool, name, hint) in [
                (
                    Tool::Plots,
                    "Plots",
                    "Frame time, GPU stages and latency (P)",
                ),
                (
                    Tool::Compare,
                    "Compare",
                    "Boxes and each method on the same frame (C)",
                ),
                (
                    Tool::Inspector,
                    "Inspector",
                    "The depth images and the pixels that pass (I)",
                ),
                (
                    Tool::Review,
                    "Review",
                    "Scan for clipping, and step through the clashes (R)",
                ),
            ] {
                if toggle(ui, editor.tool == Some(tool), name)
                    .on_hover_text(hint)
                    .clicked()
                {
                    editor.toggle(tool);
                }
            }
            let x_ray =
                toggle(ui, editor.x_ray, "X-ray").on_hover_text("See through the meshes (X)");
            editor.x_ray ^= x_ray.clicked();
        });
    });
}

fn file_menu(ui: &mut Ui, editor: &mut Editor, dialog: &mut Option<Dialog>) {
    let item = |ui: &mut Ui, text, keys| {
        ui.add(egui::Button::new(text).shortcut_text(keys))
            .clicked()
    };
    if item(ui, "Open a scene, or add a model…", "Ctrl+O") {
        *dialog = Some(Dialog::open(editor));
    }
    if item(ui, "Save the scene…", "Ctrl+S") {
        *dialog = Some(Dialog::save(editor));
    }
    ui.separator();
    let step = |ui: &mut Ui, verb, name: Option<&str>, keys| {
        let text = format!("{verb} {}", name.unwrap_or_default());
        let button = egui::Button::new(text).shortcut_text(keys);
        ui.add_enabled(name.is_some(), button).clicked()
    };
    if step(ui, "Undo", editor.history.next_undo(), "Ctrl+Z") {
        editor.undo();
    }
    if step(ui, "Redo", editor.history.next_redo(), "Ctrl+Y") {
        editor.redo();
    }
    ui.separator();
    editor.wants_capture |= item(ui, "Capture a frame with RenderDoc", "F12");
    theme::note(ui, "You can also drop a file on the window.");
}

fn scenes(ui: &mut Ui, editor: &mut Editor) {
    let lessons = Lesson::value_variants().iter().copied().map(Source::Lesson);
    for source in [Source::Duel].into_iter().chain(lessons) {
        if toggle(ui, editor.source == source, &source.title()).clicked() {
            editor.open(source);
        }
    }
}

//! The bar along the top: files, lessons and tools.

use clap::ValueEnum;
use egui::{Align, Layout, Ui};

use super::dialog::Dialog;
use super::discard::Command;
use super::theme::{self, toggle};
use crate::window::editor::{Cause, Editor};
use crate::window::scene::{Lesson, Source};
use crate::window::tool::Tool;

/// In a narrower bar, the lessons fold into a menu.
const UNFOLDED_WIDTH: f32 = 1150.0;

pub fn show(ui: &mut Ui, editor: &mut Editor, dialog: &mut Option<Dialog>) {
    // Whoever has opened files of their own has not come for the lessons.
    let is_built_in = editor.source.origin().first_input().is_none();
    let unfolds_lessons = is_built_in && ui.available_width() >= UNFOLDED_WIDTH;
    ui.horizontal(|ui| {
        ui.menu_button("File", |ui| file_menu(ui, editor, dialog));
        if unfolds_lessons {
            ui.separator();
            ui.weak("Lessons");
            scenes(ui, editor, dialog);
        } else {
            ui.menu_button("Lessons", |ui| scenes(ui, editor, dialog));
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
            if !unfolds_lessons {
                let hide = toggle(ui, editor.hides_marks, "Hide marks");
                editor.hides_marks ^= hide.on_hover_text("See it as a player would (H)").clicked();
            }
        });
    });
}

fn file_menu(ui: &mut Ui, editor: &mut Editor, dialog: &mut Option<Dialog>) {
    let item = |ui: &mut Ui, text, keys| {
        ui.add(egui::Button::new(text).shortcut_text(keys))
            .clicked()
    };
    if item(ui, "Open a scene or a project, or add a model…", "Ctrl+O") {
        *dialog = Some(Dialog::open(editor));
    }
    if item(ui, "Save the scene…", "Ctrl+S") {
        *dialog = Some(Dialog::save(editor));
    }
    if item(ui, "Reload", "F5") {
        *dialog = Dialog::obey_or_ask(Command::Reread(Cause::Request), editor);
    }
    ui.separator();
    let step = |ui: &mut Ui, verb, name: Option<&str>, keys| {
        let text = format!("{verb} {}", name.unwrap_or_default());
        let button = egui::Button::new(text).shortcut_text(keys);
        ui.add_enabled(name.is_some(), button).clicked()
    };
    if step(ui, "Undo", editor.history.next_undo(), "Ctrl+Z") {
        *dialog = Dialog::obey_or_ask(Command::Undo, editor);
    }
    if step(ui, "Redo", editor.history.next_redo(), "Ctrl+Y") {
        *dialog = Dialog::obey_or_ask(Command::Redo, editor);
    }
    ui.separator();
    editor.wants_capture |= item(ui, "Capture a frame with RenderDoc", "F12");
    theme::note(ui, "You can also drop a file on the window.");
}

fn scenes(ui: &mut Ui, editor: &mut Editor, dialog: &mut Option<Dialog>) {
    let lessons = Lesson::value_variants().iter().copied().map(Source::Lesson);
    for source in [Source::Duel].into_iter().chain(lessons) {
        if toggle(ui, editor.source == source, &source.title()).clicked() {
            *dialog = Dialog::obey_or_ask(Command::Open(source), editor);
        }
    }
}

//! The boxes that ask for a path, and the one that lists the keys.

use std::path::{Path, PathBuf};

use egui::text::{CCursor, CCursorRange};
use egui::{Context, Id, Key, Modal, RichText, ScrollArea, TextEdit, Ui};

use super::{key_list, theme};
use crate::terminal::printable;
use crate::window::workbench::Workbench;

const WIDTH: f32 = 400.0;

pub enum Dialog {
    Keys,
    Open(PathField),
    Save {
        field: PathField,
        /// A file that the user has been told will be replaced.
        warned_of: Option<PathBuf>,
    },
}

#[derive(Default)]
pub struct PathField {
    text: String,
    has_been_shown: bool,
    problem: Option<String>,
}

impl Dialog {
    pub fn open() -> Self {
        Self::Open(PathField::default())
    }

    pub fn save(bench: &Workbench) -> Self {
        let path = bench.home.as_deref().unwrap_or(Path::new("scene.json"));
        Self::Save {
            field: PathField {
                text: path.display().to_string(),
                ..PathField::default()
            },
            warned_of: None,
        }
    }

    /// Returns whether it has done its job.
    fn contents(&mut self, ui: &mut Ui, bench: &mut Workbench) -> bool {
        match self {
            Self::Keys => {
                title(ui, "Mouse and keys");
                let height = ui.ctx().content_rect().height() - 120.0;
                ScrollArea::vertical()
                    .min_scrolled_height(height)
                    .max_height(height)
                    .show(ui, key_list::show);
                ui.button("Close").clicked()
            }
            Self::Open(field) => {
                title(ui, "Open");
                ui.label("A scene file replaces this scene. A model joins it. Clips go to the selected actor.");
                let path = field.show(ui, "Open");
                path.map(|path| bench.open_or_add(path)).is_some()
            }
            Self::Save { field, warned_of } => {
                title(ui, "Save the scene");
                ui.label("The file holds this moment, with the camera and the method.");
                let Some(path) = field.show(ui, "Save") else {
                    return false;
                };
                let is_known = [&bench.home, &*warned_of].contains(&&Some(path.clone()));
                field.problem = if path.is_file() && !is_known {
                    *warned_of = Some(path);
                    Some("That file exists. Save again to replace it.".into())
                } else {
                    bench
                        .save(&path)
                        .err()
                        .map(|error| printable(format!("{error:#}")))
                };
                (field
                    .problem
                    .as_ref()
                    .inspect(|problem| log::info!("{problem}")))
                .is_none()
            }
        }
    }
}

impl PathField {
    /// Returns the path when the user confirms it.
    fn show(&mut self, ui: &mut Ui, action: &str) -> Option<PathBuf> {
        let id = Id::new("path");
        if !std::mem::replace(&mut self.has_been_shown, true) {
            // All of it is selected, so that typing replaces it.
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            let ends = [0, self.text.chars().count()].map(CCursor::new);
            (state.cursor).set_char_range(Some(CCursorRange::two(ends[0], ends[1])));
            state.store(ui.ctx(), id);
        }
        if ui.memory(|memory| memory.focused().is_none()) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field = TextEdit::singleline(&mut self.text)
            .id(id)
            .hint_text("a path");
        let field = ui.add(field.desired_width(f32::INFINITY).margin(6));
        let mut is_confirmed =
            field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if let Some(problem) = &self.problem {
            ui.colored_label(theme::WRONG, problem);
        } else if let Ok(folder) = std::env::current_dir() {
            theme::note(
                ui,
                printable(format!("Paths start from {}", folder.display())),
            );
        }
        ui.horizontal(|ui| {
            is_confirmed |= theme::toggle(ui, true, action).clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
        (is_confirmed && !self.text.is_empty()).then(|| self.text.clone().into())
    }
}

fn title(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).size(16.0).color(theme::BRIGHT));
}

pub fn show(context: &Context, bench: &mut Workbench, dialog: &mut Option<Dialog>) {
    let Some(open) = dialog else { return };
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(14);
    let id = Id::new(("dialog", std::mem::discriminant(open)));
    let shown = Modal::new(id).frame(frame).show(context, |ui| {
        ui.set_width(WIDTH);
        open.contents(ui, bench)
    });
    if shown.inner || shown.should_close() {
        *dialog = None;
    }
}

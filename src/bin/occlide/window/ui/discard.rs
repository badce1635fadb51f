//! The commands that may end a review as a side effect. They ask first, since a scan can take minutes.

use egui::{Key, Ui};

use super::theme;
use crate::window::editor::{Cause, Editor};
use crate::window::scene::Source;

#[derive(Clone)]
pub enum Command {
    Open(Source),
    DuplicateSelected,
    RemoveSelected,
    Undo,
    Redo,
    // These three ask only where mends would be lost.
    Reread(Cause),
    CloseReview,
    Quit,
}

impl Command {
    pub fn ends_review(&self, editor: &Editor) -> bool {
        let changes_actors = match self {
            Self::Open(_) => true,
            Self::DuplicateSelected | Self::RemoveSelected => editor.selected.is_some(),
            Self::Undo => editor.undo_changes_actors(),
            Self::Redo => editor.redo_changes_actors(),
            Self::Reread(_) | Self::CloseReview | Self::Quit => editor.has_unsaved_mends(),
        };
        changes_actors && editor.reviewer.review.is_some()
    }

    pub fn obey(self, editor: &mut Editor) {
        match (self, editor.selected) {
            (Self::Open(source), _) => editor.open(source),
            (Self::DuplicateSelected, Some(index)) => editor.duplicate(index),
            (Self::RemoveSelected, Some(index)) => editor.remove(index),
            (Self::DuplicateSelected | Self::RemoveSelected, None) => {}
            (Self::Undo, _) => editor.undo(),
            (Self::Redo, _) => editor.redo(),
            (Self::Reread(cause), _) => editor.reread(cause),
            (Self::CloseReview, _) => editor.end_review(),
            (Self::Quit, _) => editor.wants_to_quit = true,
        }
    }

    /// Returns whether the user has answered.
    pub fn ask(&self, ui: &mut Ui, editor: &mut Editor) -> bool {
        let history = &editor.history;
        let deed = match self {
            Self::Open(source) => format!("Opening \"{}\"", source.title()),
            Self::DuplicateSelected => "Duplicating an actor".into(),
            Self::RemoveSelected => "Removing an actor".into(),
            Self::Reread(_) => "Reading the files again".into(),
            Self::CloseReview => "This".into(),
            Self::Quit => "Quitting".into(),
            Self::Undo => format!("Undoing {}", history.next_undo().unwrap_or_default()),
            Self::Redo => format!("Redoing {}", history.next_redo().unwrap_or_default()),
        };
        theme::title(ui, "Close the review?");
        ui.label(format!(
            "{deed} closes it. What you have accepted stays in the baseline."
        ));
        if editor.has_unsaved_mends() {
            ui.colored_label(
                theme::WRONG,
                "Its mends are not saved, and will be lost. Ctrl+S saves them.",
            );
        }
        let answers = ui.horizontal(|ui| {
            let close = theme::toggle(ui, true, "Close it (Enter)");
            (close.clicked(), ui.button("Keep it (Esc)").clicked())
        });
        let (closes, keeps) = answers.inner;
        let closes = !keeps && (closes || ui.input(|input| input.key_pressed(Key::Enter)));
        if closes {
            self.clone().obey(editor);
        }
        closes || keeps
    }
}

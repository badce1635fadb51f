//! What the dialogs that take text share.

use egui::text::{CCursor, CCursorRange};
use egui::{Id, Key, TextEdit, Ui};

use super::theme;

#[derive(Default)]
pub struct Form {
    has_had_focus: bool,
    /// Whether Enter has been pressed in a field, in this frame.
    is_entered: bool,
    pub problem: Option<String>,
}

impl Form {
    /// A field that has the keyboard unless another does. At first, typing replaces its text.
    pub fn first_field(&mut self, ui: &mut Ui, text: &mut String, hint: &str) {
        let id = Id::new(hint);
        if !self.has_had_focus {
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            let [start, end] = [0, text.chars().count()].map(CCursor::new);
            (state.cursor).set_char_range(Some(CCursorRange::two(start, end)));
            state.store(ui.ctx(), id);
        }
        if ui.memory(|memory| memory.focused().is_none()) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        self.field(ui, TextEdit::singleline(text).id(id).hint_text(hint));
        // Another widget may keep the keyboard for a frame, and a field without it may lose its selection.
        self.has_had_focus |= ui.is_visible() && ui.memory(|memory| memory.has_focus(id));
    }

    pub fn field(&mut self, ui: &mut Ui, field: TextEdit) {
        let field = ui.add(field.desired_width(f32::INFINITY).margin(6));
        self.is_entered |= field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    }

    /// Any problem, and two buttons. Returns whether the user has confirmed, by Enter or the first.
    pub fn finish(&mut self, ui: &mut Ui, action: &str) -> bool {
        if let Some(problem) = &self.problem {
            ui.colored_label(theme::WRONG, problem);
        }
        let mut is_confirmed = std::mem::take(&mut self.is_entered);
        ui.horizontal(|ui| {
            is_confirmed |= theme::toggle(ui, true, action).clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
        is_confirmed
    }
}

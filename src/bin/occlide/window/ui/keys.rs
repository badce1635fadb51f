//! What each key does.

use clap::ValueEnum;
use egui::{Event, FocusDirection, Key, Modifiers, Ui};
use occlide::Method;

use super::dialog::Dialog;
use super::discard::Command;
use crate::window::editor::{Cause, Editor};
use crate::window::scene::{Lesson, QuerySwitches, Source, turn};
use crate::window::tool::Tool;

/// Any other key acts once, however long it is held.
const REPEATING: [Key; 9] = [
    Key::ArrowUp,
    Key::ArrowDown,
    Key::ArrowLeft,
    Key::ArrowRight,
    Key::Q,
    Key::E,
    Key::Minus,
    Key::Plus,
    Key::Equals,
];
const TURN_DEGREES: f64 = 15.0;
const GROWTH: f32 = 1.1;

/// Obeys this frame's keys.
pub fn handle(ui: &Ui, editor: &mut Editor, dialog: &mut Option<Dialog>) {
    // The event that opened a dialog.
    let mut opener = None;
    let events = ui.input(|input| input.events.clone());
    for (index, event) in events.into_iter().enumerate() {
        let Event::Key {
            key,
            pressed: true,
            repeat,
            modifiers,
            ..
        } = event
        else {
            continue;
        };
        let is_free = dialog.is_none() && !ui.ctx().egui_wants_keyboard_input();
        match key {
            _ if repeat && !REPEATING.contains(&key) => {}
            Key::Q if modifiers.command => *dialog = Dialog::obey_or_ask(Command::Quit, editor),
            Key::F12 => editor.wants_capture = true,
            Key::F1 if matches!(dialog, Some(Dialog::Keys)) => *dialog = None,
            _ if is_free => {
                editor.history.end_step();
                handle_key(key, modifiers, editor, dialog);
                if dialog.is_some() {
                    opener = Some(index);
                }
            }
            _ => {}
        }
    }
    if let Some(opener) = opener {
        ui.input_mut(|input| forget_commands(&mut input.events, opener));
        // An arrow among those keys would carry the keyboard on to the dialog's second field.
        ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
    }
}

fn handle_key(key: Key, modifiers: Modifiers, editor: &mut Editor, dialog: &mut Option<Dialog>) {
    if let Some(command) = command_of(key, modifiers) {
        *dialog = Dialog::obey_or_ask(command, editor);
        return;
    }
    let count = editor.live.scene_actors().len();
    match key {
        Key::O if modifiers.command => *dialog = Some(Dialog::open(editor)),
        Key::S if modifiers.command => *dialog = Some(Dialog::save(editor)),
        _ if modifiers.command || modifiers.alt => {}
        Key::F1 | Key::Questionmark => *dialog = Some(Dialog::Keys),
        Key::Space => editor.live.is_playing ^= true,
        Key::ArrowLeft => editor.live.step(-1.0),
        Key::ArrowRight => editor.live.step(1.0),
        Key::Home => editor.live.seconds = 0.0,
        Key::F => editor.frame_selection(),
        Key::X => editor.x_ray ^= true,
        Key::H => editor.hides_marks ^= true,
        Key::I => editor.toggle(Tool::Inspector),
        Key::C => editor.toggle(Tool::Compare),
        Key::P => editor.toggle(Tool::Plots),
        Key::R => editor.toggle(Tool::Review),

        Key::ArrowUp => editor.visit_neighbour(false),
        Key::ArrowDown => editor.visit_neighbour(true),
        Key::A => *dialog = Dialog::accept(editor),
        Key::K => editor.mend_chosen(),
        Key::J => editor.compare_mends(),
        Key::T => editor.switch(|asked| asked.is_swept ^= true),
        Key::G => editor.switch(QuerySwitches::toggle_distance),
        Key::B => editor.switch(|asked| asked.measures.depth ^= true),
        Key::V => editor.switch(|asked| asked.volume ^= true),
        Key::W if modifiers.shift => editor.apply_first_separation(),
        Key::W => editor.switch(QuerySwitches::toggle_separation),
        Key::M => {
            editor.settings.method = match editor.settings.method {
                Method::Basic => Method::Fitted,
                Method::Fitted => Method::Exact,
                _ => Method::Basic,
            }
        }
        Key::N if count > 0 => {
            editor.selected = Some(editor.selected.map_or(0, |index| (index + 1) % count))
        }
        Key::Escape => {
            (editor.selected, editor.notice) = (None, None);
            editor.choose_no_clash();
        }
        _ => edit_selection(key, editor),
    }
}

/// The keys that may end a review.
fn command_of(key: Key, modifiers: Modifiers) -> Option<Command> {
    Some(match key {
        Key::Z if modifiers.command && !modifiers.shift => Command::Undo,
        Key::Z | Key::Y if modifiers.command => Command::Redo,
        _ if modifiers.command || modifiers.alt => return None,
        Key::S => Command::Reread(Cause::Scan),
        Key::F5 => Command::Reread(Cause::Request),
        Key::D => Command::DuplicateSelected,
        Key::Delete | Key::Backspace => Command::RemoveSelected,
        Key::Num0 => Command::Open(Source::Duel),
        _ => Command::Open(Source::Lesson(lesson_of(key)?)),
    })
}

/// The lessons are on the number keys, from 1.
fn lesson_of(key: Key) -> Option<Lesson> {
    let index = key.name().parse::<usize>().ok()?.checked_sub(1)?;
    Lesson::value_variants().get(index).copied()
}

/// On a slow device one frame holds many keys. Those up to the dialog's own were commands, and
/// must not be typed into it. A letter's text comes right after its key.
fn forget_commands(events: &mut Vec<Event>, opener: usize) {
    let mut indices = 0..;
    events.retain(|event| indices.next() > Some(opener + 1) || !matches!(event, Event::Text(_)));
}

fn edit_selection(key: Key, editor: &mut Editor) {
    let Some(index) = editor.selected else { return };
    let (angle, factor) = match key {
        Key::Q => (TURN_DEGREES, 1.0),
        Key::E => (-TURN_DEGREES, 1.0),
        Key::Plus | Key::Equals => (0.0, GROWTH),
        Key::Minus => (0.0, 1.0 / GROWTH),
        _ => return,
    };
    editor.shift(index, |transform| {
        turn(transform, angle.to_radians());
        transform.scale = transform.scale.map(|scale| scale * factor);
    });
}

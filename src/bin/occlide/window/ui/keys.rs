//! What each key does.

use egui::{Event, FocusDirection, Key, Modifiers, Ui};
use occlide::Method;

use super::dialog::Dialog;
use crate::window::gesture::turn;
use crate::window::lessons::Lesson;
use crate::window::questions::Questions;
use crate::window::source::Source;
use crate::window::tool::Tool;
use crate::window::workbench::Workbench;

const LESSON_KEYS: [Key; Lesson::ALL.len()] = [
    Key::Num1,
    Key::Num2,
    Key::Num3,
    Key::Num4,
    Key::Num5,
    Key::Num6,
];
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

/// Obeys this frame's keys. Returns whether one of them was to quit.
pub fn handle(ui: &Ui, bench: &mut Workbench, dialog: &mut Option<Dialog>) -> bool {
    let mut wants_to_quit = false;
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
            Key::Q if modifiers.command => wants_to_quit = true,
            Key::F12 => bench.wants_capture = true,
            Key::F1 if matches!(dialog, Some(Dialog::Keys)) => *dialog = None,
            _ if is_free => {
                bench.history.end_step();
                handle_key(key, modifiers, bench, dialog);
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
    wants_to_quit
}

fn handle_key(key: Key, modifiers: Modifiers, bench: &mut Workbench, dialog: &mut Option<Dialog>) {
    let count = bench.stage.cast().len();
    match key {
        Key::O if modifiers.command => *dialog = Some(Dialog::open(bench)),
        Key::S if modifiers.command => *dialog = Some(Dialog::save(bench)),
        Key::Z if modifiers.command && !modifiers.shift => bench.undo(),
        Key::Z | Key::Y if modifiers.command => bench.redo(),
        _ if modifiers.command || modifiers.alt => {}
        Key::F1 | Key::Questionmark => *dialog = Some(Dialog::Keys),
        Key::Space => bench.stage.is_playing ^= true,
        Key::ArrowLeft => bench.stage.step(-1.0),
        Key::ArrowRight => bench.stage.step(1.0),
        Key::Home => bench.stage.seconds = 0.0,
        Key::F => bench.frame_selection(),
        Key::X => bench.x_ray ^= true,
        Key::I => bench.toggle(Tool::Inspector),
        Key::C => bench.toggle(Tool::Compare),
        Key::P => bench.toggle(Tool::Plots),
        Key::R => bench.toggle(Tool::Review),
        Key::S => bench.scan_afresh(),
        Key::ArrowUp => bench.visit_neighbour(false),
        Key::ArrowDown => bench.visit_neighbour(true),
        Key::A => *dialog = Dialog::accept(bench),
        Key::T => bench.switch(|asked| asked.is_swept ^= true),
        Key::G => bench.switch(Questions::toggle_distance),
        Key::B => bench.switch(|asked| asked.measures.depth ^= true),
        Key::M => {
            bench.settings.method = match bench.settings.method {
                Method::Basic => Method::Fitted,
                Method::Fitted => Method::Exact,
                _ => Method::Basic,
            }
        }
        Key::N if count > 0 => {
            bench.selected = Some(bench.selected.map_or(0, |index| (index + 1) % count))
        }
        Key::Escape => {
            (bench.selected, bench.notice) = (None, None);
            bench.choose_no_clash();
        }
        Key::Num0 => bench.open(Source::Duel),
        _ => match LESSON_KEYS.iter().position(|&known| known == key) {
            Some(lesson) => bench.open(Source::Lesson(Lesson::ALL[lesson])),
            None => edit_selection(key, bench),
        },
    }
}

/// On a slow device one frame holds many keys. Those up to the dialog's own were commands, and
/// must not be typed into it. A letter's text comes right after its key.
fn forget_commands(events: &mut Vec<Event>, opener: usize) {
    let mut indices = 0..;
    events.retain(|event| indices.next() > Some(opener + 1) || !matches!(event, Event::Text(_)));
}

fn edit_selection(key: Key, bench: &mut Workbench) {
    let Some(index) = bench.selected else { return };
    let (angle, factor) = match key {
        Key::D => return bench.duplicate(index),
        Key::Delete | Key::Backspace => return bench.remove(index),
        Key::Q => (TURN_DEGREES, 1.0),
        Key::E => (-TURN_DEGREES, 1.0),
        Key::Plus | Key::Equals => (0.0, GROWTH),
        Key::Minus => (0.0, 1.0 / GROWTH),
        _ => return,
    };
    bench.shift(index, |transform| {
        turn(transform, angle.to_radians());
        transform.scale = transform.scale.map(|scale| scale * factor);
    });
}

//! Each actor's position, clip and time, and more for the one that is selected.

use egui::{Button, ComboBox, DragValue, Frame, TextWrapMode, Ui, vec2};
use glam::{EulerRot, Quat};
use occlide::scene::{BUILTIN_PREFIX, SceneActor};

use super::theme;
use crate::builtin;
use crate::terminal::printable;
use crate::window::editor::Editor;

/// In a larger scene, the panel shows the selected actor alone.
const MOST_SHOWN: usize = 6;
const LABEL_WIDTH: f32 = 48.0;
const FIELD: egui::Vec2 = vec2(54.0, 20.0);
const CLIP_MENU: egui::Vec2 = vec2(320.0, 360.0);

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let count = editor.live.scene_actors().len();
    if count > MOST_SHOWN {
        theme::note(
            ui,
            format!("{count} actors. Click one, or press N, to edit it."),
        );
    }
    for index in 0..count {
        let is_shown = count <= MOST_SHOWN || editor.selected == Some(index);
        // The card of an earlier one may have removed it.
        if is_shown && index < editor.live.scene_actors().len() {
            let frame = Frame::new()
                .fill(theme::CARD)
                .corner_radius(5)
                .inner_margin(6);
            ui.push_id(index, |ui| frame.show(ui, |ui| card(ui, editor, index)));
        }
    }
    ui.menu_button("Add an actor", |ui| {
        for name in builtin::names() {
            if ui.button(name).clicked() {
                editor.open_or_add(format!("{BUILTIN_PREFIX}{name}").into());
            }
        }
        theme::note(
            ui,
            "Or drop a model on the window, or clips for the selected actor.",
        );
    });
}

fn card(ui: &mut Ui, editor: &mut Editor, index: usize) {
    ui.set_width(ui.available_width());
    ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
    ui.spacing_mut().button_padding = vec2(4.0, 2.0);
    ui.spacing_mut().interact_size.y = FIELD.y;
    let is_selected = editor.selected == Some(index);
    if ui
        .add(Button::selectable(is_selected, editor.name(index)).truncate())
        .clicked()
    {
        editor.selected = (!is_selected).then_some(index);
    }

    let mut actor = editor.live.actor(index);
    if let Some(attachment) = &actor.attachment {
        theme::note(
            ui,
            printable(format!("On {} of {}", attachment.node, attachment.to)),
        );
    }
    let speed = editor.orbit.basis().distance / 500.0;
    let mut has_changed = row(ui, "Position", |ui| {
        numbers(ui, &mut actor.transform.position, speed, 2)
    });
    if !actor.model.clips().is_empty() {
        has_changed |= clip(ui, &mut actor);
        has_changed |= row(ui, "Time", |ui| time(ui, &mut actor, editor.live.seconds));
    }
    if is_selected {
        has_changed |= row(ui, "Turn", |ui| rotation(ui, &mut actor.transform.rotation));
        has_changed |= row(ui, "Scale", |ui| {
            numbers(ui, &mut actor.transform.scale, 0.005, 2)
        });
    }
    if has_changed {
        editor.edit(index, |edited| *edited = actor.clone());
    }
    if is_selected {
        ui.horizontal(|ui| {
            if actor.clip.is_some() && ui.checkbox(&mut actor.looped, "Loop").changed() {
                editor.edit(index, |edited| edited.looped = actor.looped);
            }
            if ui.button("Duplicate").clicked() {
                editor.duplicate(index);
            }
            if ui.button("Remove").clicked() {
                editor.remove(index);
            }
        });
    }
}

fn row(ui: &mut Ui, label: &str, fields: impl FnOnce(&mut Ui) -> bool) -> bool {
    let row = ui.horizontal(|ui| {
        let used = ui.weak(label).rect.width();
        ui.add_space((LABEL_WIDTH - used).max(0.0));
        fields(ui)
    });
    row.inner
}

fn numbers(
    ui: &mut Ui,
    values: &mut [impl egui::emath::Numeric; 3],
    speed: f64,
    decimals: usize,
) -> bool {
    let mut has_changed = false;
    for value in values {
        // Long numbers would push the panel wider.
        let field =
            DragValue::new(value)
                .speed(speed)
                .custom_formatter(move |value, _| match value.abs() {
                    // Rounding drops the sign of what is nearly zero.
                    ..1e3 => format!("{:.decimals$}", (value * 100.0).round() / 100.0 + 0.0),
                    _ => format!("{value:.1e}"),
                });
        has_changed |= ui.add_sized(FIELD, field).changed();
    }
    has_changed
}

/// Degrees about X, Y and Z. The turn about Y comes last, so that it is always about the vertical.
fn rotation(ui: &mut Ui, rotation: &mut [f32; 4]) -> bool {
    let (y, x, z) = Quat::from_array(*rotation)
        .normalize()
        .to_euler(EulerRot::YXZ);
    let mut degrees = [x, y, z].map(|angle| (angle.to_degrees() * 100.0).round() / 100.0 + 0.0);
    let has_changed = numbers(ui, &mut degrees, 1.0, 0);
    if has_changed {
        let [x, y, z] = degrees.map(f32::to_radians);
        *rotation = Quat::from_euler(EulerRot::YXZ, y, x, z).into();
    }
    has_changed
}

/// A clip's name, fit to show.
fn clip_name(actor: &SceneActor, clip: Option<usize>) -> String {
    match clip.map(|index| (index, actor.model.clips()[index].name())) {
        None => "no clip".into(),
        Some((index, "")) => format!("clip {index}"),
        Some((_, name)) => printable(name),
    }
}

/// Clips' names often differ only at their ends, so a long one takes more lines and is never cut.
fn clip(ui: &mut Ui, actor: &mut SceneActor) -> bool {
    let mut chosen = actor.clip;
    let menu = ComboBox::from_id_salt("clip").width(ui.available_width());
    let menu = menu.wrap().height(CLIP_MENU.y);
    menu.selected_text(clip_name(actor, chosen))
        .show_ui(ui, |ui| {
            ui.set_max_width(CLIP_MENU.x);
            ui.style_mut().wrap_mode = Some(TextWrapMode::Wrap);
            let clips = (0..actor.model.clips().len()).map(Some);
            for clip in [None].into_iter().chain(clips) {
                ui.selectable_value(&mut chosen, clip, clip_name(actor, clip));
            }
        });
    std::mem::replace(&mut actor.clip, chosen) != chosen
}

/// The time in its clip when the scene's clock says `seconds`.
fn time(ui: &mut Ui, actor: &mut SceneActor, seconds: f64) -> bool {
    let mut time = actor.clip_time(seconds);
    let field = DragValue::new(&mut time)
        .speed(0.01)
        .fixed_decimals(2)
        .suffix(" s");
    let has_moved = ui
        .add_sized(FIELD, field)
        .on_hover_text("The time in its clip")
        .changed();
    if has_moved {
        actor.time = time - seconds;
    }
    has_moved
}

//! The picture: the mouse within it, and the labels over it.

use egui::{
    Align2, Area, Color32, Event, FontId, Frame, Id, Painter, PointerButton, Pos2, Rect, RichText,
    Sense, Ui, vec2,
};
use glam::{DVec2, DVec3};
use occlide::Verdict;

use super::{banner, theme};
use crate::render::CameraBasis;
use crate::terminal::printable;
use crate::window::editor::Editor;
use crate::window::overlay::COLUMNS;
use crate::window::scene::{DragMode, DragTarget, Gesture};
use crate::window::tool::Tool;

const MARGIN: f32 = 10.0;
const MOST_LABELS: usize = 12;
/// This many points of scrolling zoom by a factor of e.
const SCROLL_PER_ZOOM: f64 = 300.0;

/// Returns the area that the scene is to be drawn in.
pub fn show(ui: &mut Ui, editor: &mut Editor, takes_input: bool) -> Rect {
    let area = ui.max_rect();
    if !area.is_positive() {
        return area;
    }
    editor.orbit.set_aspect(area.aspect_ratio().into());
    let response = ui.allocate_rect(area, Sense::CLICK | Sense::DRAG);
    follow_buttons(ui, editor, area, takes_input);
    if response.hovered() {
        let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta()));
        if scroll != 0.0 || pinch != 1.0 {
            editor
                .orbit
                .zoom((f64::from(scroll) / SCROLL_PER_ZOOM).exp() * f64::from(pinch));
        }
    }

    let mut labels = Labels {
        painter: ui.painter_at(area),
        basis: editor.shown().1.basis(),
        area,
        taken: Vec::new(),
    };
    labels.status(editor);
    if !editor.hides_marks {
        labels.disagreements(editor);
        labels.gizmos(editor);
        labels.bones(editor);
    }
    notice(ui, editor, area);
    area
}

fn in_heights(offset: egui::Vec2, area: Rect) -> DVec2 {
    DVec2::new(offset.x.into(), offset.y.into()) / f64::from(area.height())
}

/// Reads the raw events, because on a slow device a whole drag can fall within one frame.
fn follow_buttons(ui: &Ui, editor: &mut Editor, area: Rect, takes_input: bool) {
    let is_over_picture = |place| {
        area.contains(place)
            && ui
                .ctx()
                .layer_id_at(place)
                .is_none_or(|layer| layer == ui.layer_id())
    };
    for event in ui.input(|input| input.events.clone()) {
        let held = editor
            .gestures
            .back_mut()
            .filter(|gesture| !gesture.is_released);
        match (event, held) {
            (Event::PointerMoved(place), Some(held)) => {
                held.pointer = in_heights(place - area.center(), area)
            }
            (
                Event::PointerButton {
                    button,
                    pos,
                    pressed,
                    modifiers,
                },
                held,
            ) => {
                if let Some(held) = held {
                    held.is_released = true;
                }
                if pressed && takes_input && is_over_picture(pos) {
                    let mode = match (modifiers.shift, modifiers.command) {
                        (true, _) => DragMode::Lift,
                        (false, true) => DragMode::Turn,
                        (false, false) => DragMode::Slide,
                    };
                    let pointer = in_heights(pos - area.center(), area);
                    let mut gesture = Gesture::new(&editor.orbit.basis(), pointer, mode);
                    if button != PointerButton::Primary {
                        gesture.target = DragTarget::Pan;
                    }
                    editor.gestures.push_back(gesture);
                }
            }
            _ => {}
        }
    }
}

/// Text over the picture. A label that finds no free place is left out.
struct Labels {
    painter: Painter,
    basis: CameraBasis,
    area: Rect,
    taken: Vec<Rect>,
}

impl Labels {
    fn status(&mut self, editor: &Editor) {
        let Some((text, verdict)) = banner::words(editor) else {
            return;
        };
        let place = self.area.left_top() + egui::Vec2::splat(MARGIN);
        self.put(text, 15.0, theme::verdict(verdict).1, [place]);
    }

    fn gizmos(&mut self, editor: &Editor) {
        for gizmo in editor.gizmos().take(MOST_LABELS) {
            if let Some(anchor) = gizmo.anchor() {
                self.point_at(anchor, gizmo.label, theme::srgb(gizmo.colour));
            }
        }
    }

    fn bones(&mut self, editor: &Editor) {
        for contact in editor.marked_contacts().take(MOST_LABELS) {
            self.point_at(contact.point.into(), contact.label.clone(), theme::BRIGHT);
        }
    }

    /// Where boxes overlap they always say "colliding", so only the table marks those.
    fn disagreements(&mut self, editor: &mut Editor) {
        if editor.tool != Some(Tool::Compare) {
            return;
        }
        for row in editor.comparison.rows.iter().take(MOST_LABELS) {
            let wrong: Vec<_> = (1..3)
                .filter(|&column| row.is_wrong(column))
                .map(|column| COLUMNS[column])
                .collect();
            let mistake = if row.verdicts[3] == Verdict::Colliding {
                "missed"
            } else {
                "false hit"
            };
            if let (false, Some([min, max])) = (wrong.is_empty(), editor.live.bounds(row.pair)) {
                self.point_at(
                    min.midpoint(max),
                    format!("{}: {mistake}", wrong.join(", ")),
                    theme::WRONG,
                );
            }
        }
    }

    fn point_at(&mut self, point: DVec3, text: String, colour: Color32) {
        let clip = self.basis.clip_from_eye() * (point - self.basis.eye).extend(1.0);
        let offset = vec2((clip.x / clip.w) as f32, (clip.y / clip.w) as f32);
        let at = self.area.center() + offset * self.area.size() / 2.0;
        let places = [-44.0, -70.0, -96.0, 24.0, 50.0].map(|rise| at + vec2(34.0, rise));
        if clip.w > 0.0
            && let Some(label) = self.put(text, 12.5, colour, places)
        {
            (self.painter)
                .line_segment([at, label.left_center()], (1.0, colour.gamma_multiply(0.6)));
        }
    }

    /// Puts a label's top left corner at the first of some places that is free.
    fn put<const N: usize>(
        &mut self,
        text: String,
        size: f32,
        colour: Color32,
        places: [Pos2; N],
    ) -> Option<Rect> {
        let width = self.area.width() - 2.0 * (MARGIN + size);
        let text = (self.painter).layout(text, FontId::proportional(size), colour, width);
        let padding = vec2(0.55, 0.25) * size;
        let labels = places.map(|place| Rect::from_min_size(place, text.size() + 2.0 * padding));
        let is_free = |label: &Rect| self.taken.iter().all(|other| !other.intersects(*label));
        let label = labels.into_iter().find(is_free)?;
        self.painter
            .rect_filled(label, 5.0, theme::WELL.gamma_multiply(0.85));
        self.painter.galley(label.min + padding, text, colour);
        self.taken.push(label);
        Some(label)
    }
}

/// What is loading, what a dropped file will do, or the latest notice.
fn notice(ui: &Ui, editor: &mut Editor, area: Rect) {
    let is_dropping = ui.input(|input| !input.raw.hovered_files.is_empty());
    let progress = match is_dropping {
        true => Some("Drop a scene to open it, or a model to add it.".into()),
        false => (editor.loading.front()).map(|one| printable(format!("Loading {}…", one.title))),
    };
    let is_notice = progress.is_none();
    let (text, colour) = match (progress, &editor.notice) {
        (Some(text), _) => (text, theme::BRIGHT),
        (None, Some(notice)) if notice.is_error => (notice.text.clone(), theme::WRONG),
        (None, Some(notice)) => (notice.text.clone(), theme::BRIGHT),
        (None, None) => return,
    };
    let place = Area::new(Id::new("notice")).pivot(Align2::LEFT_BOTTOM);
    let place = place.fixed_pos(area.left_bottom() + vec2(MARGIN, -MARGIN));
    place.show(ui.ctx(), |ui| {
        Frame::popup(ui.style())
            .inner_margin(MARGIN)
            .show(ui, |ui| {
                ui.set_max_width((area.width() - 4.0 * MARGIN).clamp(120.0, 560.0));
                ui.add(egui::Label::new(RichText::new(text).color(colour)).wrap());
                if is_notice && ui.button("Dismiss").clicked() {
                    editor.notice = None;
                }
            })
    });
}

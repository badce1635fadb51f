//! The clock's controls, and a track with frame numbers on which the colliding moments are marked.

use egui::{Align2, Button, Color32, Painter, Rect, Sense, Stroke, Ui, pos2, vec2};
use occlide::Verdict;

use super::theme;
use crate::window::editor::Editor;
use crate::window::review::ClashList;

const CLOCK_WIDTH: f32 = 104.0;
const RULER_HEIGHT: f32 = 13.0;
const TRACK_HEIGHT: f32 = 21.0;
/// The least room for a frame's number.
const NUMBER_WIDTH: f32 = 44.0;

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let duration = editor.live.animated().duration();
    if duration == 0.0 {
        let text = "Nothing moves in this scene. Drag an actor to move it, or the background to look around.";
        return drop(ui.horizontal(|ui| ui.weak(text)));
    }
    let (ruler, _) = ui.allocate_exact_size(vec2(0.0, RULER_HEIGHT - 4.0), Sense::hover());
    ui.horizontal(|ui| {
        buttons(ui, editor);
        let size = vec2((ui.available_width() - CLOCK_WIDTH).max(40.0), TRACK_HEIGHT);
        let (area, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
        let fps = editor.live.animated().fps;
        if let Some(pointer) = response.interact_pointer_pos() {
            let share = f64::from((pointer.x - area.left()) / area.width());
            let frame = (share * duration * fps).round();
            editor.live.seek((frame / fps).clamp(0.0, duration));
        }
        // While it plays, the head keeps in step with the picture. Under the hand, it must not lag.
        let seconds = match editor.live.is_playing {
            true => editor.shown().0,
            false => editor.live.seconds,
        };
        let track = TimelineBar {
            painter: ui
                .painter()
                .with_clip_rect(ui.clip_rect().expand(RULER_HEIGHT)),
            area,
            frames: duration * fps,
        };
        track.paint(editor, seconds * fps);
        theme::one_line(ui, format!("{seconds:.2} / {duration:.2} s"));

        let frame = format!(
            "frame {} of {}",
            (seconds * fps).round(),
            editor.live.animated().last_frame()
        );
        let corner = pos2(area.right() + 6.0, area.top());
        track.write(corner, Align2::LEFT_BOTTOM, frame, theme::BRIGHT);
        let corner = pos2(ruler.left(), area.top() - 1.0);
        track.write(
            corner,
            Align2::LEFT_BOTTOM,
            format!("{fps} frames a second"),
            theme::FAINT,
        );
    });
}

fn buttons(ui: &mut Ui, editor: &mut Editor) {
    let live = &mut editor.live;
    let play = Button::new(if live.is_playing { "Pause" } else { "Play" });
    let play = ui.add(play.min_size(vec2(56.0, 0.0)));
    live.is_playing ^= play.on_hover_text("Space").clicked();
    let reset = ui.button("Reset").on_hover_text("Back to the start (Home)");
    if reset.clicked() {
        live.seconds = 0.0;
    }
    for (text, hint, steps) in [("←", "One frame back", -1.0), ("→", "One frame on", 1.0)] {
        if ui.button(text).on_hover_text(hint).clicked() {
            live.step(steps);
        }
    }
}

struct TimelineBar {
    painter: Painter,
    area: Rect,
    /// Its length, which need not be whole.
    frames: f64,
}

impl TimelineBar {
    fn paint(&self, editor: &Editor, head: f64) {
        self.painter.rect_filled(self.area, 4.0, theme::WELL);
        self.numbers();
        let reviewed = editor.reviewer.list().zip(editor.reviewed_take());
        match reviewed.filter(|_| editor.is_filtered()) {
            Some((list, take)) => self.clashes(list, take),
            None => self.tested_steps(editor),
        }
        let stroke = Stroke::new(2.0, theme::BRIGHT);
        (self.painter).vline(self.place(head), self.area.y_range().expand(1.0), stroke);
    }

    fn place(&self, frame: f64) -> f32 {
        self.area.left() + self.area.width() * (frame / self.frames).clamp(0.0, 1.0) as f32
    }

    fn write(&self, at: egui::Pos2, anchor: Align2, text: impl ToString, colour: Color32) {
        theme::write(&self.painter, at, anchor, text, colour);
    }

    fn bar(&self, [from, to]: [f64; 2], colour: Color32, margin: f32) {
        let [left, right] = [from, to].map(|frame| self.place(frame));
        let rows = self.area.y_range().shrink(margin);
        let bar = Rect::from_x_y_ranges(left..=right.max(left + 2.0), rows);
        self.painter.rect_filled(bar, 1.5, colour);
    }

    fn numbers(&self) {
        let least = self.frames * f64::from(NUMBER_WIDTH / self.area.width());
        let spacing = theme::round_step(least.max(1.0));
        let frames = (0..).map(|step| f64::from(step) * spacing);
        for frame in frames.take_while(|&frame| frame <= self.frames) {
            let at = pos2(self.place(frame), self.area.top());
            // The last one would run into the clock.
            if at.x + NUMBER_WIDTH / 3.0 < self.area.right() {
                self.write(at, Align2::CENTER_BOTTOM, frame, theme::FAINT);
            }
            (self.painter).vline(at.x, at.y..=at.y + 3.0, (1.0, theme::FAINT));
        }
    }

    /// The listed clashes of a take, with the chosen one tall and on top.
    fn clashes(&self, list: &ClashList, take: usize) {
        let runs = |entry: usize, colour, margin| {
            for clash in list.clashes(entry).filter(|clash| clash.take == take) {
                let ends = [
                    f64::from(clash.first_frame) - 0.5,
                    f64::from(clash.last_frame) + 0.5,
                ];
                self.bar(ends, colour, margin);
            }
        };
        self.bar([0.0, self.frames], theme::LINE, 9.0);
        let (accepted, open): (Vec<_>, Vec<_>) =
            (list.listed().into_iter()).partition(|&entry| list.entries[entry].is_accepted());
        let (colour, margin) = match list.chosen {
            Some(_) => (theme::COLLIDING.lerp_to_gamma(theme::WELL, 0.5), 7.0),
            None => (theme::COLLIDING, 4.0),
        };
        (accepted.into_iter()).for_each(|entry| runs(entry, theme::FAINT, 7.0));
        (open.into_iter()).for_each(|entry| runs(entry, colour, margin));
        (list.chosen).inspect(|&entry| runs(entry, theme::COLLIDING, 4.0));
    }

    fn tested_steps(&self, editor: &Editor) {
        let marks = &editor.timeline_marks;
        let step_frames = marks.step_seconds * editor.live.animated().fps;
        let mut first = 0;
        for run in marks.steps.chunk_by(PartialEq::eq) {
            let ends = [first, first + run.len()].map(|step| (step as f64 - 0.5) * step_frames);
            first += run.len();
            match run[0] {
                Verdict::Colliding => self.bar(ends, theme::COLLIDING, 4.0),
                Verdict::Separate => self.bar(ends, theme::LINE, 9.0),
                Verdict::Untested => {}
            }
        }
        if !marks.is_complete() && self.area.width() > 320.0 {
            let text = match editor.settings.timestamps {
                true => "the marks wait while frames are timed",
                false => "finding the collisions…",
            };
            let corner = self.area.right_center() - vec2(8.0, 0.0);
            self.write(corner, Align2::RIGHT_CENTER, text, theme::FAINT);
        }
    }
}

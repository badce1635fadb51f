//! Frame time, latency and the GPU's stages: as numbers, and as live plots.

use egui::{Color32, Grid, RichText, Ui};
use egui_plot::{GridMark, Line, Plot};

use super::theme;
use crate::window::editor::Editor;
use crate::window::overlay::{KEPT_FRAMES, Series};

const PLOT_HEIGHT: f32 = 84.0;
const COLOURS: [Color32; 8] = [
    Color32::from_rgb(90, 165, 255),
    Color32::from_rgb(240, 200, 100),
    theme::PASSED,
    theme::UNTESTED,
    theme::WRONG,
    Color32::from_rgb(90, 225, 235),
    theme::TEXT,
    theme::COLLIDING,
];

/// What stays the same for the whole run.
pub struct RunInfo {
    pub device: String,
    pub frames_in_flight: usize,
    pub is_blocking: bool,
}

/// The median and the 99th percentile of each measure.
pub fn summary(ui: &mut Ui, editor: &mut Editor, run_info: &RunInfo) {
    let timings = &editor.timings;
    let mut rows = vec![
        ("Frame time, ms", &timings.frame_ms, 1),
        ("Result, frames late", &timings.latency_frames, 0),
        ("Result, ms late", &timings.latency_ms, 1),
    ];
    if run_info.is_blocking {
        rows.push(("CPU blocked, ms", &timings.stall_ms, 1));
    }
    let grid = Grid::new("timing")
        .min_col_width(50.0)
        .min_row_height(15.0)
        .spacing([8.0, 2.0]);
    grid.show(ui, |ui| {
        for heading in ["", "median", "99th"] {
            ui.weak(heading);
        }
        ui.end_row();
        for (name, series, decimals) in rows {
            ui.label(name);
            for value in series.spread().into_iter().flatten() {
                ui.label(format!("{value:.decimals$}"));
            }
            ui.end_row();
        }
    });
    let capture = ui.button("Capture with RenderDoc").on_hover_text("F12");
    editor.wants_capture |= capture.clicked();
}

pub fn show(ui: &mut Ui, editor: &Editor, run_info: &RunInfo) {
    let timings = &editor.timings;
    plot(ui, "Frame time, ms", &[("", &timings.frame_ms)]);
    let stages: Vec<_> = timings
        .stages
        .iter()
        .map(|(name, series)| (*name, series))
        .collect();
    plot(ui, "GPU time of each stage, ms", &stages);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().interact_size.y = 12.0;
        for ((name, series), &colour) in stages.iter().zip(COLOURS.iter().cycle()) {
            let [median, _] = series.spread().unwrap_or_default();
            let text = RichText::new(format!("■ {name} {median:.2} "))
                .small()
                .color(colour);
            ui.add(egui::Label::new(text).extend());
        }
    });
    plot(ui, "Latency, frames", &[("", &timings.latency_frames)]);
    plot(ui, "Latency, ms", &[("", &timings.latency_ms)]);
    let ring = match run_info.is_blocking {
        true => "Blocking".into(),
        false => format!("Up to {} frames in flight", run_info.frames_in_flight),
    };
    theme::note(ui, format!("{ring}, on {}.", run_info.device));
}

/// Up to four grid lines from zero, a round number apart.
fn round_marks(top: f64) -> Vec<GridMark> {
    let step_size = theme::round_step((top / 3.5).next_up());
    let mark = |index| GridMark {
        value: f64::from(index) * step_size,
        step_size,
    };
    // The plot would label a mark above its frame too.
    (0..4).map(mark).filter(|mark| mark.value <= top).collect()
}

/// The latest frame is on the right.
fn plot(ui: &mut Ui, title: &str, lines: &[(&str, &Series)]) {
    theme::heading(ui, title);
    let frames = lines
        .iter()
        .map(|(_, series)| series.0.len())
        .max()
        .unwrap_or(0);
    let plot = Plot::new(title)
        .height(PLOT_HEIGHT)
        .include_x(-(frames.clamp(KEPT_FRAMES / 10, KEPT_FRAMES) as f64))
        .include_y(0.0)
        .include_y(1.0)
        .set_margin_fraction(egui::vec2(0.0, 0.12))
        .show_axes([false, true])
        .show_grid([false, true])
        .y_grid_spacer(|grid| round_marks(grid.bounds.1))
        .grid_color(theme::LINE)
        .custom_y_axes(vec![
            egui_plot::AxisHints::new_y()
                .formatter(|mark, _| (mark.value as f32).to_string())
                .label_spacing(12.0..=16.0)
                .min_thickness(30.0),
        ])
        .show_x(false)
        .show_y(false)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false);
    plot.show(ui, |plot| {
        for (&(name, series), &colour) in lines.iter().zip(COLOURS.iter().cycle()) {
            let newest_first = series.0.iter().rev().zip(0..);
            let points: Vec<_> = newest_first
                .map(|(&value, age)| [-f64::from(age), value])
                .collect();
            plot.line(Line::new(name, points).color(colour).width(1.4));
        }
    });
}

#[cfg(test)]
mod tests {
    use super::round_marks;

    #[test]
    fn marks_stay_inside_the_plot() {
        let values = |top| Vec::from_iter(round_marks(top).iter().map(|mark| mark.value));
        assert_eq!(values(740.0), [0.0, 500.0]);
        assert_eq!(values(1.12), [0.0, 0.5, 1.0]);
        assert_eq!(values(61.0), [0.0, 20.0, 40.0, 60.0]);
    }
}

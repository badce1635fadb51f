//! The panels around the picture, and the mouse and keys within it.

mod actors;
mod banner;
mod browser;
mod compare;
mod dialog;
mod discard;
mod form;
mod inspector;
mod key_list;
mod keys;
mod meshes;
mod method;
mod plots;
mod review;
mod review_detail;
mod review_list;
mod separation;
mod theme;
mod timeline;
mod toolbar;
mod viewport;

use egui::{
    CentralPanel, Context, Frame, FullOutput, Margin, Panel, RawInput, Rect, ScrollArea, Ui,
};

use self::dialog::Dialog;
use self::inspector::Inspector;
pub use self::plots::RunInfo;
use self::review_list::Rows;
use super::editor::Editor;
use super::tool::Tool;

const CONTROLS_WIDTH: f32 = 264.0;
const TOOL_WIDTH: f32 = 312.0;
/// A narrower window has room for one side panel, so an open tool takes the controls' place.
const BOTH_PANELS_WIDTH: f32 = 960.0;

pub struct Interface {
    pub context: Context,

    run_info: RunInfo,
    dialog: Option<Dialog>,
    inspector: Inspector,
    rows: Rows,
}

impl Interface {
    pub fn new(run_info: RunInfo) -> Self {
        let context = Context::default();
        theme::apply(&context);
        context.options_mut(|options| {
            // A second pass would handle each key twice.
            options.max_passes = std::num::NonZero::<usize>::MIN;
            // Events get their frame's time, so on a slow device a quick click seems a long press.
            options.input_options.max_click_duration = f64::INFINITY;
        });
        Self {
            context,

            run_info,
            dialog: None,
            inspector: Inspector::default(),
            rows: Rows::default(),
        }
    }

    /// Quits, unless it has to ask first.
    pub fn ask_to_quit(&mut self, editor: &mut Editor) {
        self.dialog = Dialog::obey_or_ask(discard::Command::Quit, editor);
    }

    /// Runs one frame of the interface. Returns what to paint, and the area left for the scene.
    pub fn run(&mut self, input: RawInput, editor: &mut Editor) -> (FullOutput, Rect) {
        let mut area = Rect::ZERO;
        let output = (self.context.clone()).run_ui(input, |ui| area = self.lay_out(ui, editor));
        (output, area)
    }

    fn lay_out(&mut self, ui: &mut Ui, editor: &mut Editor) -> Rect {
        keys::handle(ui, editor, &mut self.dialog);
        let frame = Frame::new()
            .fill(theme::PANEL)
            .inner_margin(Margin::symmetric(12, 8));
        let fixed = |panel: Panel| panel.resizable(false).frame(frame);
        let has_both = ui.available_width() >= BOTH_PANELS_WIDTH;

        fixed(Panel::top("toolbar")).show(ui, |ui| toolbar::show(ui, editor, &mut self.dialog));
        fixed(Panel::bottom("timeline")).show(ui, |ui| timeline::show(ui, editor));
        let has_controls = editor.tool.is_none() || has_both;
        if has_controls {
            let panel = fixed(Panel::left("controls")).exact_size(CONTROLS_WIDTH);
            panel.show(ui, |ui| scrolling(ui, |ui| self.controls(ui, editor)));
        }
        if let Some(tool) = editor.tool {
            let panel = fixed(Panel::right("tool")).exact_size(TOOL_WIDTH);
            panel.show(ui, |ui| self.tool(ui, editor, tool, has_both));
        }
        if let Some(lesson) = editor.lesson().filter(|_| has_controls) {
            let card = fixed(Panel::top("lesson")).frame(frame.fill(theme::CARD));
            card.show(ui, |ui| lesson_text(ui, lesson));
        }
        let area = CentralPanel::no_frame()
            .show(ui, |ui| viewport::show(ui, editor, self.dialog.is_none()));
        dialog::show(ui.ctx(), editor, &mut self.dialog);
        // A drag is one step to undo, however many frames it takes.
        if !ui.input(|input| input.pointer.any_down()) && editor.gestures.is_empty() {
            editor.history.end_step();
        }
        area.inner
    }

    fn controls(&mut self, ui: &mut Ui, editor: &mut Editor) {
        // A review is about the character, and leaves the room to its meshes.
        let shows_technique = editor.tool != Some(Tool::Review);
        if shows_technique {
            method::choose(ui, editor);
        }
        theme::heading(ui, "Result");
        method::results(ui, editor);
        if shows_technique {
            theme::heading(ui, "Timing");
            plots::summary(ui, editor, &self.run_info);
        }
        theme::heading(ui, "Actors");
        actors::show(ui, editor);
        meshes::show(ui, editor);
    }

    /// Alone, a tool also holds what it needs of the other panels.
    fn tool(&mut self, ui: &mut Ui, editor: &mut Editor, tool: Tool, has_controls: bool) {
        let mut with_controls = |show: &mut dyn FnMut(&mut Ui, &mut Editor)| {
            scrolling(ui, |ui| {
                if !has_controls {
                    if let Some(lesson) = editor.lesson() {
                        lesson_text(ui, lesson);
                    }
                    method::choose(ui, editor);
                }
                show(ui, editor);
            })
        };
        match tool {
            Tool::Inspector => with_controls(&mut |ui, editor| self.inspector.show(ui, editor)),
            Tool::Compare => with_controls(&mut compare::show),
            Tool::Plots => with_controls(&mut |ui, editor| plots::show(ui, editor, &self.run_info)),
            Tool::Review => review::show(ui, editor, &mut self.rows, &mut self.dialog),
        }
    }
}

fn scrolling(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().auto_shrink(false).show(ui, contents);
}

fn lesson_text(ui: &mut Ui, lesson: crate::window::scene::Lesson) {
    theme::title(ui, lesson.title());
    ui.label(lesson.text());
}

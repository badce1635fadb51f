//! The review's panel: what to scan, how far it has got, and what to do with the chosen clash.

use egui::{Button, ComboBox, DragValue, Label, ProgressBar, RichText, TextEdit, Ui};

use super::dialog::Dialog;
use super::discard::Command;
use super::review_detail;
use super::review_list::{Rows, TEN_ROWS_HEIGHT};
use super::theme::{self, toggle};
use crate::terminal::{count, printable};
use crate::window::editor::{Cause, Editor};
use crate::window::review::{ClashList, Review};
use crate::window::scene::{ProjectScan, Source};

const LEAST_DETAIL_HEIGHT: f32 = 48.0;
const MOST_DETAIL_HEIGHT: f32 = 130.0;

pub fn show(ui: &mut Ui, editor: &mut Editor, rows: &mut Rows, dialog: &mut Option<Dialog>) {
    project_scans(ui, editor);
    switches(ui, editor);
    commands(ui, editor, dialog);
    let Some(review) = &editor.reviewer.review else {
        ui.label("A scan plays the clips, and lists where one surface passes through another, the worst first.");
        return;
    };
    let Some(list) = &review.list else {
        return progress(ui, review);
    };
    summary(ui, list);
    if review.is_outdated(editor.live.scene_actors()) {
        theme::coloured_line(ui, theme::WRONG, "The scene has changed since this scan.");
    }
    steps(ui, editor, dialog);
    mends(ui, editor, dialog);
    let Some(Review {
        list: Some(list),
        mending,
        ..
    }) = &mut editor.reviewer.review
    else {
        return;
    };
    let spare = ui.available_height() - TEN_ROWS_HEIGHT;
    let height = ui.available_height() - spare.clamp(LEAST_DETAIL_HEIGHT, MOST_DETAIL_HEIGHT);
    let in_list = rows.show(ui, list, &mending.mends, height);
    ui.separator();
    if let Some(clash) = review_detail::show(ui, list, &mending.mends).or(in_list) {
        editor.visit(clash);
    }
}

fn project_scans(ui: &mut Ui, editor: &mut Editor) {
    let Some(project) = editor.source.project().filter(|one| one.jobs.len() > 1) else {
        return;
    };
    let name = |index: usize| {
        let inputs = Source::of_project(
            ProjectScan {
                index,
                ..project.clone()
            },
            0,
        )
        .title();
        printable(format!(
            "Scan {} of {}: {inputs}",
            index + 1,
            project.jobs.len()
        ))
    };
    let mut chosen = project.index;
    let menu = ComboBox::from_id_salt("scans").width(ui.available_width());
    (menu.truncate()).show_index(ui, &mut chosen, project.jobs.len(), name);
    if chosen != project.index {
        editor.open_project_scan(chosen);
    }
}

fn switches(ui: &mut Ui, editor: &mut Editor) {
    let options = &mut editor.reviewer.options;
    ui.horizontal(|ui| {
        (ui.checkbox(&mut options.within_actors, "Self"))
            .on_hover_text("Test the parts of each actor against each other");
        (ui.checkbox(&mut options.all_clips, "All clips"))
            .on_hover_text("Every clip, and not just those that are playing");
        (ui.checkbox(&mut options.swept, "Swept"))
            .on_hover_text("Also find where two actors touch between two frames");
        let mut has_floor = options.floor.is_some();
        let floor = ui.checkbox(&mut has_floor, "Floor");
        if floor
            .on_hover_text("Find what sinks below a height")
            .changed()
        {
            options.floor = has_floor.then_some(0.0);
        }
    });
    if let Some(height) = &mut options.floor {
        let field = DragValue::new(height).range(-1e9..=1e9).speed(0.005);
        ui.add(field.prefix("floor at "));
    }
}

fn commands(ui: &mut Ui, editor: &mut Editor, dialog: &mut Option<Dialog>) {
    ui.horizontal(|ui| {
        let is_open = editor.reviewer.review.is_some();
        let scan = toggle(ui, !is_open, if is_open { "Scan again" } else { "Scan" });
        if scan.on_hover_text("S").clicked() {
            *dialog = Dialog::obey_or_ask(Command::Reread(Cause::Scan), editor);
        }
        let open = ui.button("Open a scan…");
        if open.on_hover_text("What scan --json wrote").clicked() {
            *dialog = Some(Dialog::open_scan(editor));
        }
        let end = if editor.reviewer.is_scanning() {
            "Stop"
        } else {
            "Close"
        };
        if is_open && ui.button(end).clicked() {
            *dialog = Dialog::obey_or_ask(Command::CloseReview, editor);
        }
    });
}

fn progress(ui: &mut Ui, review: &Review) {
    let [done, frames] = review.worker.progress();
    let bar = ProgressBar::new(done as f32 / frames.max(1) as f32).corner_radius(4);
    ui.add(bar.text(format!("{done} of {frames} frames")));
}

fn summary(ui: &mut Ui, list: &ClashList) {
    let findings = &list.findings;
    let entries = list.entries.iter().filter(|entry| !entry.is_folded);
    let accepted = entries.clone().filter(|entry| entry.is_accepted());
    let mut text = format!(
        "{} in {}",
        count(entries.count(), "event", "events"),
        count(findings.frames as usize, "frame", "frames")
    );
    if findings.clips.len() > 1 {
        text += &format!(" of {} clips", findings.clips.len());
    }
    if let accepted @ 1.. = accepted.count() {
        text += &format!(", {accepted} accepted");
    }
    let summary = ui.label(RichText::new(text).color(theme::BRIGHT));
    summary.on_hover_text(printable(findings.settings().join(" ")));
    if !findings.untested.is_empty() {
        ui.colored_label(theme::UNTESTED, "Some frames got no answer.");
    }
    let hints = Vec::from_iter((list.scan.warnings().iter().chain(&findings.hints)).map(printable));
    if let Some(first) = hints.first() {
        let text = format!("{}: {first}", count(hints.len(), "hint", "hints"));
        let line = Label::new(RichText::new(text).small().color(theme::FAINT)).truncate();
        (ui.add(line.show_tooltip_when_elided(false))).on_hover_text(hints.join("\n\n"));
    }
}

fn steps(ui: &mut Ui, editor: &mut Editor, dialog: &mut Option<Dialog>) {
    ui.horizontal(|ui| {
        for (text, hint, is_next) in [
            ("↑", "The previous clash", false),
            ("↓", "The next clash", true),
        ] {
            if ui.button(text).on_hover_text(hint).clicked() {
                editor.visit_neighbour(is_next);
            }
        }
        let has_choice = editor
            .reviewer
            .list()
            .is_some_and(|list| list.chosen.is_some());
        let accept = ui.add_enabled(has_choice, Button::new("Accept…"));
        if accept.on_hover_text("Add it to the baseline (A)").clicked() {
            *dialog = Dialog::accept(editor);
        }
        let mend = ui.add_enabled(has_choice, Button::new("Mend"));
        if mend
            .on_hover_text("Turn joints until it is clear (K)")
            .clicked()
        {
            editor.mend_chosen();
        }
        if let Some(list) = editor.reviewer.list_mut() {
            let search = TextEdit::singleline(&mut list.search).hint_text("clip or part");
            ui.add(search.desired_width(f32::INFINITY));
        }
    });
}

/// A row that is there only while something is mended, or being mended.
fn mends(ui: &mut Ui, editor: &mut Editor, dialog: &mut Option<Dialog>) {
    let Some(Review {
        mending, worker, ..
    }) = &mut editor.reviewer.review
    else {
        return;
    };
    if let Some(event) = mending.pending {
        let [done, takes] = worker.progress();
        let bar = ProgressBar::new(done as f32 / takes.max(1) as f32).corner_radius(4);
        ui.add(bar.animate(true).text(format!("Mending event {event}")));
    } else if mending.mends.fixed.is_some() {
        let row = ui.horizontal(|ui| {
            for (text, is_before) in [("Before", true), ("After", false)] {
                if toggle(ui, mending.shows_before == is_before, text)
                    .on_hover_text("J")
                    .clicked()
                {
                    mending.shows_before = is_before;
                }
            }
            let save = ui.add_enabled(mending.is_unsaved(), Button::new("Save clips…"));
            save.on_hover_text("Ctrl+S").clicked()
        });
        if row.inner {
            *dialog = Some(Dialog::save(editor));
        }
    }
}

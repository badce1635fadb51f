//! The boxes that ask for a file, a note or leave to end a review, and the one that lists the keys.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use egui::{Context, Id, Modal, ScrollArea, TextEdit, Ui};

use super::browser::{Browser, Endings};
use super::discard::Command;
use super::form::Form;
use super::key_list;
use super::theme::{self, title};
use crate::terminal::printable;
use crate::window::editor::Editor;
use crate::window::scene::Source;
use crate::window::tool::Tool;

const WIDTH: f32 = 440.0;
const JSON: Endings = &["json", "jsonl", "ndjson"];
const MODELS: Endings = &["glb", "gltf", "vrm", "vrma"];
const INPUTS: Endings = &[
    "json", "jsonl", "ndjson", "glb", "gltf", "vrm", "vrma", "fbx",
];

pub enum Dialog {
    Keys,
    Open {
        browser: Browser,
        /// Whether a model is opened alone, as if the command line had named it.
        replaces: bool,
    },
    OpenScan(Browser),
    Save {
        browser: Browser,
        /// A file that the user has been told will be replaced.
        warned_of: Option<PathBuf>,
    },
    SaveMends {
        browser: Browser,
        warned_of: Option<PathBuf>,
    },
    Accept(Acceptance),
    /// Whether to obey a command that ends the review.
    Discard(Command),
}

pub struct Acceptance {
    title: String,
    note: String,
    baseline: String,
    form: Form,
}

impl Dialog {
    pub fn open(editor: &Editor) -> Self {
        // Nobody wants their character reviewed beside the duel.
        let is_built_in = !matches!(editor.source, Source::Files { .. });
        Self::Open {
            browser: Browser::new(&editor.folder, "", INPUTS),
            replaces: is_built_in && editor.tool == Some(Tool::Review),
        }
    }

    /// Obeys a command, unless it would end the review. Then it gives the dialog that asks.
    pub fn obey_or_ask(command: Command, editor: &mut Editor) -> Option<Self> {
        if command.ends_review(editor) {
            return Some(Self::Discard(command));
        }
        command.obey(editor);
        None
    }

    pub fn open_scan(editor: &Editor) -> Self {
        Self::OpenScan(Browser::new(&editor.folder, "", JSON))
    }

    /// For the mended clips while any are not saved, and otherwise for the scene.
    pub fn save(editor: &Editor) -> Self {
        let mends = editor
            .path_for_mends()
            .filter(|_| editor.has_unsaved_mends());
        if let Some((folder, name)) = mends
            .as_ref()
            .and_then(|path| path.parent().zip(path.file_name()))
        {
            return Self::SaveMends {
                browser: Browser::new(folder, &name.to_string_lossy(), MODELS),
                warned_of: None,
            };
        }
        let save_path =
            (editor.save_path.as_deref()).and_then(|path| path.parent().zip(path.file_name()));
        let (folder, name) = save_path.unwrap_or((&editor.folder, "scene.json".as_ref()));
        Self::Save {
            browser: Browser::new(folder, &name.to_string_lossy(), JSON),
            warned_of: None,
        }
    }

    /// There is none unless a clash is chosen.
    pub fn accept(editor: &Editor) -> Option<Self> {
        let list = editor.reviewer.list()?;
        let note = list
            .clashes(list.chosen?)
            .find_map(|clash| clash.note.clone());
        Some(Self::Accept(Acceptance {
            title: chosen_in_words(editor)?,
            note: note.unwrap_or_default(),
            baseline: editor.reviewer.baseline.display().to_string(),
            form: Form::default(),
        }))
    }

    /// Returns whether it has done its job.
    fn contents(&mut self, ui: &mut Ui, editor: &mut Editor) -> bool {
        match self {
            Self::Keys => {
                title(ui, "Mouse and keys");
                let height = ui.ctx().content_rect().height() - 120.0;
                ScrollArea::vertical()
                    .min_scrolled_height(height)
                    .max_height(height)
                    .show(ui, key_list::show);
                ui.button("Close").clicked()
            }
            Self::Open { browser, replaces } => {
                title(ui, "Open");
                ui.label("A scene file or a project file replaces this scene. A model joins it. Clips go to the selected actor.");
                let path = choose(ui, browser, editor, "Open");
                let extras = ui.horizontal(|ui| {
                    ui.checkbox(replaces, "A model replaces this scene");
                    ui.button("Add every clip in this folder").clicked()
                });
                match path {
                    Some(path) if *replaces => editor.open(Source::file(path)),
                    Some(path) => editor.open_or_add(path),
                    None if extras.inner => {
                        editor.open_or_add(Path::new(".").join(browser.folder()))
                    }
                    None => return false,
                }
                true
            }
            Self::OpenScan(browser) => {
                title(ui, "Open a scan");
                ui.label("What occlide scan --json wrote about the models that are open.");
                let path = choose(ui, browser, editor, "Open");
                path.map(|path| editor.open_scan(path)).is_some()
            }
            Self::Save { browser, warned_of } => {
                title(ui, "Save the scene");
                ui.label("The file holds this moment, with the camera and the method.");
                let own = editor
                    .save_path
                    .clone()
                    .filter(|_| !editor.have_texts_changed());
                save(ui, (browser, warned_of), own, editor, Editor::save)
            }
            Self::SaveMends { browser, warned_of } => {
                title(ui, "Save the mended clips");
                ui.label("The file is the model with only those keys changed or, for clips from FBX or other files, the clips alone.");
                save(ui, (browser, warned_of), None, editor, Editor::save_mends)
            }
            Self::Accept(acceptance) => acceptance.show(ui, editor),
            Self::Discard(command) => command.ask(ui, editor),
        }
    }
}

/// The file that the user has confirmed. A folder is entered, and the next dialog starts there.
fn choose(
    ui: &mut Ui,
    browser: &mut Browser,
    editor: &mut Editor,
    action: &str,
) -> Option<PathBuf> {
    let path = browser.show(ui, action)?;
    if path.is_dir() {
        browser.enter_typed();
        return None;
    }
    editor.folder = browser.folder().into();
    Some(path)
}

/// Returns whether a file has been written. Any but `own` is replaced only after a warning.
fn save(
    ui: &mut Ui,
    (browser, warned_of): (&mut Browser, &mut Option<PathBuf>),
    own: Option<PathBuf>,
    editor: &mut Editor,
    write: fn(&mut Editor, &Path) -> anyhow::Result<()>,
) -> bool {
    let Some(path) = choose(ui, browser, editor, "Save") else {
        return false;
    };
    let is_known = [own.as_ref(), warned_of.as_ref()].contains(&Some(&path));
    browser.form.problem = if path.is_file() && !is_known {
        *warned_of = Some(path);
        problem(Err(anyhow!("That file exists. Save again to replace it.")))
    } else {
        problem(write(editor, &path))
    };
    browser.form.problem.is_none()
}

fn chosen_in_words(editor: &Editor) -> Option<String> {
    let fault = editor.reviewer.list()?.chosen_entry()?.lead();
    Some(format!("{}\n{}", fault.title, fault.when))
}

fn problem(result: anyhow::Result<()>) -> Option<String> {
    let problem = printable(format!("{:#}", result.err()?));
    log::info!("{problem}");
    Some(problem)
}

impl Acceptance {
    /// Returns whether the baseline has been written.
    fn show(&mut self, ui: &mut Ui, editor: &mut Editor) -> bool {
        title(ui, "Accept this clash");
        ui.colored_label(theme::BRIGHT, &self.title);
        ui.label("A scan with this baseline then fails on it only if it grows.");
        let form = &mut self.form;
        theme::note(ui, "Note");
        form.first_field(ui, &mut self.note, "why it can stay");
        theme::note(ui, "Baseline");
        form.field(ui, TextEdit::singleline(&mut self.baseline));
        if !form.finish(ui, "Accept") || self.baseline.is_empty() {
            return false;
        }
        // A file may have changed while the note was typed.
        if let Some(title) = chosen_in_words(editor).filter(|title| *title != self.title) {
            form.problem =
                Some("A new scan has changed this row. Accept again if it can stay.".into());
            self.title = title;
            return false;
        }
        form.problem = problem(editor.accept_clash(Path::new(&self.baseline), &self.note));
        form.problem.is_none()
    }
}

pub fn show(context: &Context, editor: &mut Editor, dialog: &mut Option<Dialog>) {
    let Some(open) = dialog else { return };
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(14);
    let id = Id::new(("dialog", std::mem::discriminant(open)));
    let shown = Modal::new(id).frame(frame).show(context, |ui| {
        ui.set_width(WIDTH);
        open.contents(ui, editor)
    });
    if shown.inner || shown.should_close() {
        *dialog = None;
    }
}

//! Chooses a file: by clicking through folders, or by typing a path.

use std::path::{Path, PathBuf};
use std::{fs, io};

use egui::{Button, Frame, RichText, ScrollArea, Ui, vec2};
use occlide::scene::BUILTIN_PREFIX;

use super::form::Form;
use super::theme;
use crate::terminal::printable;

const ROW_HEIGHT: f32 = 20.0;
const LIST_HEIGHT: f32 = 220.0;
/// A folder is read within one frame, so no more of it than this.
const MOST_ENTRIES: usize = 20_000;

/// The endings of the files that are listed, in lower case.
pub type Endings = &'static [&'static str];

pub struct Browser {
    /// Empty for the working folder, so that a typed path stays as it was typed.
    folder: PathBuf,
    endings: Endings,
    listing: io::Result<Listing>,
    text: String,
    /// The file that was last clicked. Its name need not be Unicode, as the text must.
    clicked: Option<PathBuf>,
    pub form: Form,
}

struct Listing {
    /// Folders first, and then by name.
    entries: Vec<FileEntry>,
    is_whole: bool,
}

#[derive(Clone)]
struct FileEntry {
    name: PathBuf,
    is_folder: bool,
}

impl Browser {
    pub fn new(folder: &Path, name: &str, endings: Endings) -> Self {
        Self {
            folder: folder.into(),
            endings,
            listing: list(folder, endings),
            text: name.into(),
            clicked: None,
            form: Form::default(),
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Returns the path when the user confirms it.
    pub fn show(&mut self, ui: &mut Ui, action: &str) -> Option<PathBuf> {
        self.place(ui);
        let mut is_confirmed = self.entries(ui);
        (self.form).first_field(ui, &mut self.text, "a name or a path");
        is_confirmed |= self.form.finish(ui, action);
        (is_confirmed && !self.text.is_empty()).then(|| self.path())
    }

    fn path(&self) -> PathBuf {
        let clicked = (self.clicked.as_deref()).filter(|name| name.to_string_lossy() == self.text);
        match self.text.starts_with(BUILTIN_PREFIX) {
            true => self.text.clone().into(),
            false => self.folder.join(clicked.unwrap_or(Path::new(&self.text))),
        }
    }

    pub fn enter(&mut self, folder: PathBuf) {
        log::info!("browsing {}", folder.display());
        self.listing = list(&folder, self.endings);
        (self.folder, self.form.problem) = (folder, None);
    }

    /// Enters the folder whose name has been typed.
    pub fn enter_typed(&mut self) {
        self.enter(self.path());
        self.text.clear();
    }

    fn place(&mut self, ui: &mut Ui) {
        let whole = std::path::absolute(readable(&self.folder)).unwrap_or_default();
        ui.horizontal(|ui| {
            let up = ui.add_enabled(whole.parent().is_some(), Button::new("↑ Up"));
            if up.clicked() {
                // A path that ends in `..` has a parent that is no higher.
                let real = whole.canonicalize().unwrap_or_else(|_| whole.clone());
                self.enter(real.parent().unwrap_or(&real).into());
            }
            theme::one_line(ui, RichText::new(printable(whole.display())).weak());
        });
    }

    /// Returns whether a file was clicked twice, which confirms it.
    fn entries(&mut self, ui: &mut Ui) -> bool {
        let height = LIST_HEIGHT.min(ui.ctx().content_rect().height() - 250.0);
        let mut clicked = None;
        let frame = Frame::new()
            .fill(theme::WELL)
            .corner_radius(4)
            .inner_margin(4);
        frame.show(ui, |ui| {
            ui.set_min_size(vec2(ui.available_width(), height));
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.spacing_mut().interact_size.y = ROW_HEIGHT;
            ui.spacing_mut().button_padding.y = 1.0;
            let listing = match &self.listing {
                Ok(listing) if listing.entries.is_empty() => {
                    return theme::note(ui, "No folders here, and no such files.");
                }
                Ok(listing) => listing,
                Err(error) => return drop(ui.colored_label(theme::WRONG, error.to_string())),
            };
            let area = ScrollArea::vertical()
                .id_salt(&self.folder)
                .auto_shrink(false);
            let area = area.min_scrolled_height(height).max_height(height);
            area.show_rows(ui, ROW_HEIGHT, listing.entries.len(), |ui, shown| {
                for entry in &listing.entries[shown] {
                    if row(ui, entry, entry.name == Path::new(&self.text)) {
                        clicked = Some(entry.clone());
                    }
                }
            });
            if !listing.is_whole {
                theme::note(
                    ui,
                    "The folder holds more. Type the name of one that is not listed.",
                );
            }
        });
        match clicked {
            Some(entry) if entry.is_folder => self.enter(self.folder.join(entry.name)),
            Some(FileEntry { name, .. }) => {
                self.text = name.to_string_lossy().into();
                // However slowly the second click comes: on a slow device, a double click is lost.
                return self.clicked.replace(name.clone()) == Some(name);
            }
            None => {}
        }
        false
    }
}

/// Returns whether it was clicked.
fn row(ui: &mut Ui, entry: &FileEntry, is_chosen: bool) -> bool {
    let name = printable(entry.name.display());
    let text = match entry.is_folder {
        true => RichText::new(format!("{name}/")).color(theme::solid(0)),
        false => RichText::new(name),
    };
    let button = Button::selectable(is_chosen, (text, egui::Atom::grow())).truncate();
    let size = vec2(ui.available_width(), ROW_HEIGHT);
    ui.add(button.min_size(size)).clicked()
}

fn readable(folder: &Path) -> &Path {
    match folder.as_os_str().is_empty() {
        true => Path::new("."),
        false => folder,
    }
}

fn list(folder: &Path, endings: Endings) -> io::Result<Listing> {
    let mut all = fs::read_dir(readable(folder))?;
    let mut entries = Vec::new();
    for entry in all.by_ref().take(MOST_ENTRIES) {
        let entry = entry?;
        let name = PathBuf::from(entry.file_name());
        let is_folder = entry.path().is_dir();
        let ending = name.extension().unwrap_or_default().to_ascii_lowercase();
        let is_wanted = is_folder || endings.iter().any(|&known| ending == known);
        if is_wanted && !name.to_string_lossy().starts_with('.') {
            entries.push(FileEntry { name, is_folder });
        }
    }
    entries.sort_by_cached_key(|one| (!one.is_folder, one.name.to_string_lossy().to_lowercase()));
    Ok(Listing {
        entries,
        is_whole: all.next().is_none(),
    })
}

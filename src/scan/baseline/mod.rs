//! The clashes that a team has accepted.

mod coverage;
mod differences;
mod format;
mod judge;
mod line;
mod scenes;
pub(super) mod sources;
mod update;

use std::path::{Path, PathBuf};

use self::line::Section;
pub use self::update::Changes;
use self::update::Unknown;
use super::findings::{Clash, Findings};
use crate::error::{Error, Result};
use crate::scene::read::read_text;
use crate::scene::{Entry, Scene};

/// The clashes that a team has accepted. With it, only what is new or has grown fails.
#[derive(Clone, Debug, Default)]
pub struct Baseline {
    sections: Vec<Section>,
    /// That of its file. The files that its lines came from are known by their paths from there.
    folder: Option<PathBuf>,
}

impl Baseline {
    /// An empty one, which is to be saved at this path.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self {
            sections: Vec::new(),
            folder: path.as_ref().parent().map(Into::into),
        }
    }

    /// Reads what [`to_text`](Self::to_text) gave, or what `occlide scan --json` or
    /// [`Findings::to_json`] gave for one or more scenes.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let sections = format::parse(&read_text(path)?);
        Ok(Self {
            sections: sections.map_err(|cause| Error::in_file(path, cause))?,
            ..Self::new(path)
        })
    }

    /// The form that reads well in a diff: for each scene its settings, and then one sorted line for
    /// each clash.
    pub fn to_text(&self) -> String {
        format::write(&self.sections)
    }

    /// How many scenes it holds.
    pub fn scene_count(&self) -> usize {
        self.sections.len()
    }

    /// Puts its scenes in the order of an input's, so that the indices below still hold after scenes
    /// have been added to a file, removed or moved. Those that the input lacks go last.
    ///
    /// # Errors
    /// Some scenes cannot be told apart. They are then matched in order, which may do for judging.
    pub fn align<'a>(&mut self, entries: impl IntoIterator<Item = &'a Entry>) -> Result<()> {
        scenes::align(&mut self.sections, entries)
    }

    /// Gives each clash of a scene its standing against the baseline's scene of this index, and its
    /// note. Where the two scans differ in a way that may mislead, it adds a hint.
    pub fn judge(&self, index: usize, scene: &Scene, findings: &mut Findings) {
        let section = self.sections.get(index);
        judge::judge(section.map_or(&[], |own| &own.lines), scene, findings);
        let hints = section.map(|section| differences::differences(section, scene, findings));
        for hint in hints.into_iter().flatten() {
            if !findings.hints.contains(&hint) {
                findings.hints.push(hint);
            }
        }
    }

    /// Accepts some clashes of the scene of this index, such as those of a [`Row`](super::Row).
    /// An empty note keeps any that they had.
    pub fn accept(&mut self, index: usize, findings: &Findings, clashes: &[&Clash], note: &str) {
        let (section, folder) = self.section_mut(index);
        update::accept(section, folder, findings, clashes, note.trim());
    }

    /// Accepts all that was found, and drops what has been mended. Notes stay, and so does every
    /// line that this scan could not have found.
    pub fn accept_all(&mut self, index: usize, scene: &Scene, findings: &Findings) -> Changes {
        let (section, folder) = self.section_mut(index);
        update::update(section, folder, scene, findings, Unknown::Accepted)
    }

    /// Drops the same lines as [`accept_all`](Self::accept_all), and accepts nothing.
    pub fn drop_mended(&mut self, index: usize, scene: &Scene, findings: &Findings) -> Changes {
        let (section, folder) = self.section_mut(index);
        update::update(section, folder, scene, findings, Unknown::LeftOut)
    }

    /// It comes with the baseline's folder.
    fn section_mut(&mut self, index: usize) -> (&mut Section, Option<&Path>) {
        let count = self.sections.len().max(index.saturating_add(1));
        self.sections.resize_with(count, Section::default);
        (&mut self.sections[index], self.folder.as_deref())
    }
}

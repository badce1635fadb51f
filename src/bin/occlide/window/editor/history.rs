//! What can be undone and redone.
//!
//! Each step holds a snapshot of what it replaced. Restoring that gives the snapshot for the way back.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};

use super::document::Document;
use crate::files::{self, Kind, OutputFile};
use crate::terminal::printable;
use crate::window::review::Mends;
use crate::window::scene::AnimatedScene;

/// A step keeps its scene's models in memory, so older ones are dropped.
const MOST_STEPS: usize = 100;

#[derive(Default)]
pub struct History {
    /// Oldest first.
    pub(super) done: VecDeque<UndoStep>,
    pub(super) undone: Vec<UndoStep>,
    /// Whether an edit belongs to the last step, as each frame of a drag does.
    pub(super) is_within_step: bool,
}

pub(super) struct UndoStep {
    /// Such as `hiding Helmet`.
    pub name: String,
    pub earlier: Snapshot,
}

pub(super) enum Snapshot {
    Scene(Box<AnimatedScene>),
    /// Another scene was open.
    Document(Box<Document<AnimatedScene>>),
    Baseline(Rewrite),
    /// The review's, before one more event was mended.
    Mends(Mends),
}

/// A change to a baseline's bytes. With `None`, there is no such file.
pub(super) struct Rewrite {
    pub path: PathBuf,
    pub from: Option<Vec<u8>>,
    pub to: Option<Vec<u8>>,
}

impl Rewrite {
    pub fn bytes_of(path: &Path) -> Result<Option<Vec<u8>>> {
        ensure!(
            path.is_file() || !path.exists(),
            "{} is not a file",
            path.display()
        );
        match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => (read.map(Some)).with_context(|| format!("cannot read {}", path.display())),
        }
    }

    /// Makes it, unless somebody else has changed the file. Returns the change that leads back.
    pub(super) fn make(&self) -> Result<Self> {
        files::locked(&self.path, || self.make_under_lock())
    }

    fn make_under_lock(&self) -> Result<Self> {
        let Self { path, from, to } = self;
        ensure!(
            Self::bytes_of(path)? == *from,
            "{} has been changed since, so it is left as it is",
            path.display()
        );
        match to {
            Some(bytes) => {
                OutputFile::check(path, Kind::Baseline)?.write(|out| Ok(out.write_all(bytes)?))?
            }
            None => fs::remove_file(path)
                .with_context(|| format!("cannot remove {}", path.display()))?,
        }
        Ok(Self {
            path: path.clone(),
            from: to.clone(),
            to: from.clone(),
        })
    }
}

impl History {
    /// The next edit is a step of its own.
    pub fn end_step(&mut self) {
        self.is_within_step = false;
    }

    pub fn next_undo(&self) -> Option<&str> {
        self.done.back().map(|step| &*step.name)
    }

    pub fn next_redo(&self) -> Option<&str> {
        self.undone.last().map(|step| &*step.name)
    }

    /// The scenes that its edits lead back and forth to.
    pub(super) fn scenes_mut(&mut self) -> impl Iterator<Item = &mut AnimatedScene> {
        let steps = self.done.iter_mut().chain(&mut self.undone);
        steps.filter_map(|step| match &mut step.earlier {
            Snapshot::Scene(animated) => Some(&mut **animated),
            _ => None,
        })
    }

    /// They hold only for the review that made them.
    pub(super) fn forget_mends(&mut self) {
        let stays = |step: &UndoStep| !matches!(step.earlier, Snapshot::Mends(_));
        self.done.retain(stays);
        self.undone.retain(stays);
    }

    pub(super) fn add(&mut self, name: String, earlier: Snapshot) {
        let name = printable(name);
        log::info!("{name}");
        self.undone.clear();
        if self.done.len() == MOST_STEPS {
            self.done.pop_front();
        }
        self.done.push_back(UndoStep { name, earlier });
    }
}

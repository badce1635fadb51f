//! Undo and redo. A step holds what it replaced, and taking it gives the step that leads back.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use occlide::Settings;

use super::state::{Document, Workbench};
use crate::files::{Kind, OutputFile};
use crate::terminal::printable;
use crate::window::orbit::Orbit;
use crate::window::questions::Questions;
use crate::window::script::Script;
use crate::window::source::Source;
use crate::window::stage::Stage;

/// A step keeps its scene's models in memory, so older ones are dropped.
const MOST_STEPS: usize = 100;

#[derive(Default)]
pub struct History {
    /// Oldest first.
    done: VecDeque<Step>,
    undone: Vec<Step>,
    /// Whether an edit belongs to the last step, as each frame of a drag does.
    is_within_step: bool,
}

struct Step {
    /// Such as `hiding Helmet`.
    name: String,
    earlier: Earlier,
}

enum Earlier {
    Scene(Box<Script>),
    /// Another scene was open.
    Document(Box<Script>, Box<Setting>),
    Baseline(Rewrite),
}

/// What a document has besides its scene.
struct Setting {
    source: Source,
    home: Option<PathBuf>,
    settings: Settings,
    questions: Questions,
    orbit: Orbit,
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
    fn make(&self) -> Result<Self> {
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

    fn add(&mut self, name: String, earlier: Earlier) {
        let name = printable(name);
        log::info!("{name}");
        self.undone.clear();
        if self.done.len() == MOST_STEPS {
            self.done.pop_front();
        }
        self.done.push_back(Step { name, earlier });
    }
}

impl Workbench {
    /// Makes a change to the scene that can be undone. One that fails leaves no step.
    pub(super) fn undoable(
        &mut self,
        name: String,
        change: impl FnOnce(&mut Self) -> occlide::Result<()>,
    ) -> occlide::Result<()> {
        let before = (!self.history.is_within_step).then(|| self.stage.script().clone());
        change(self)?;
        if let Some(script) = before {
            self.history.add(name, Earlier::Scene(script.into()));
        }
        self.history.is_within_step = true;
        Ok(())
    }

    /// The same for a change that opens another scene.
    pub(super) fn undoable_opening(
        &mut self,
        name: String,
        change: impl FnOnce(&mut Self) -> occlide::Result<()>,
    ) -> occlide::Result<()> {
        let before = self.whole_document();
        change(self)?;
        self.history.add(name, before);
        Ok(())
    }

    /// The same for a change to a baseline.
    pub(super) fn undoable_rewrite(&mut self, name: String, rewrite: Rewrite) -> Result<()> {
        self.history.add(name, Earlier::Baseline(rewrite.make()?));
        self.history.end_step();
        Ok(())
    }

    pub fn undo(&mut self) {
        if let Some(step) = self.history.done.pop_back() {
            let back = self.take(step, "Undid");
            self.history.undone.extend(back);
        }
    }

    pub fn redo(&mut self) {
        if let Some(step) = self.history.undone.pop() {
            let back = self.take(step, "Redid");
            self.history.done.extend(back);
        }
    }

    /// A step that cannot be taken is dropped, so that those before it can be.
    fn take(&mut self, Step { name, earlier }: Step, verb: &str) -> Option<Step> {
        self.history.end_step();
        let back = self.go_back_to(earlier);
        let earlier = self.attempt(back)?;
        self.tell(format!("{verb} {name}"));
        Some(Step { name, earlier })
    }

    fn go_back_to(&mut self, earlier: Earlier) -> Result<Earlier> {
        match earlier {
            Earlier::Scene(script) => {
                let now = Earlier::Scene(self.stage.script().clone().into());
                let keeps_cast = script.scene.actors.len() == self.stage.cast().len();
                let stage = self.stage.with_script(*script)?;
                self.restage(stage, self.selected.filter(|_| keeps_cast))?;
                Ok(now)
            }
            Earlier::Document(script, setting) => {
                let now = self.whole_document();
                self.open_document(Document {
                    stage: Stage::new(*script)?,
                    source: setting.source,
                    home: setting.home,
                    settings: setting.settings,
                    questions: setting.questions,
                    orbit: setting.orbit,
                })?;
                Ok(now)
            }
            Earlier::Baseline(rewrite) => {
                let back = rewrite.make()?;
                self.judge_review();
                Ok(Earlier::Baseline(back))
            }
        }
    }

    fn whole_document(&self) -> Earlier {
        let setting = Setting {
            source: self.source.clone(),
            home: self.home.clone(),
            settings: self.settings.clone(),
            questions: self.questions,
            orbit: self.orbit,
        };
        Earlier::Document(self.stage.script().clone().into(), setting.into())
    }
}

//! Makes changes that can be undone, and undoes them.

use anyhow::Result;

use super::history::{Earlier, Rewrite, Setting, Step};
use super::state::{Document, Workbench};
use crate::window::stage::Stage;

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

//! Makes changes that can be undone, and undoes them.

use anyhow::Result;

use super::document::{Document, Edits};
use super::history::{Rewrite, Snapshot, UndoStep};
use super::state::Editor;
use crate::window::review::are_same_actors;
use crate::window::scene::LiveScene;

impl Editor {
    /// Makes a change to the scene that can be undone. One that fails leaves no step.
    pub(super) fn undoable(
        &mut self,
        name: String,
        change: impl FnOnce(&mut Self) -> occlide::Result<()>,
    ) -> occlide::Result<()> {
        let before = (!self.history.is_within_step).then(|| self.live.animated().clone());
        change(self)?;
        if let Some(animated) = before {
            self.history.add(name, Snapshot::Scene(animated.into()));
        }
        self.history.is_within_step = true;
        self.on_disk.edits = Edits::Unsaved;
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
        self.history.add(name, Snapshot::Baseline(rewrite.make()?));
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

    /// Whether [`undo`](Self::undo) would bring other actors, for which no review holds.
    pub fn undo_changes_actors(&self) -> bool {
        (self.history.done.back()).is_some_and(|step| self.changes_actors(step))
    }

    pub fn redo_changes_actors(&self) -> bool {
        (self.history.undone.last()).is_some_and(|step| self.changes_actors(step))
    }

    fn changes_actors(&self, step: &UndoStep) -> bool {
        match &step.earlier {
            Snapshot::Scene(animated) => {
                !are_same_actors(&animated.scene.actors, self.live.scene_actors())
            }
            Snapshot::Document(_) => true,
            Snapshot::Baseline(_) | Snapshot::Mends(_) => false,
        }
    }

    /// A step that cannot be taken is dropped, so that those before it can be.
    fn take(&mut self, UndoStep { name, earlier }: UndoStep, verb: &str) -> Option<UndoStep> {
        self.history.end_step();
        let back = self.go_back_to(earlier);
        let earlier = self.attempt(back)?;
        self.tell(format!("{verb} {name}"));
        Some(UndoStep { name, earlier })
    }

    fn go_back_to(&mut self, earlier: Snapshot) -> Result<Snapshot> {
        match earlier {
            Snapshot::Scene(animated) => {
                let now = Snapshot::Scene(self.live.animated().clone().into());
                let keeps_actors = animated.scene.actors.len() == self.live.scene_actors().len();
                let live = self.live.with_scene(*animated)?;
                self.replace_scene(live, self.selected.filter(|_| keeps_actors))?;
                self.on_disk.edits = Edits::Unsaved;
                Ok(now)
            }
            Snapshot::Document(document) => {
                let now = self.whole_document();
                self.open_document(Document {
                    scene: LiveScene::new(document.scene)?,
                    source: document.source,
                    on_disk: document.on_disk,
                    save_path: document.save_path,
                    settings: document.settings,
                    questions: document.questions,
                    orbit: document.orbit,
                })?;
                Ok(now)
            }
            Snapshot::Mends(mends) => self.swap_mends(mends).map(Snapshot::Mends),
            Snapshot::Baseline(rewrite) => {
                let back = rewrite.make()?;
                self.judge_review();
                Ok(Snapshot::Baseline(back))
            }
        }
    }

    fn whole_document(&self) -> Snapshot {
        Snapshot::Document(self.document_with(self.live.animated().clone()).into())
    }
}

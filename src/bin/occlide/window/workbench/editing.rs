//! What the user does to actors.

use glam::DVec3;
use occlide::scene::{ActorSpec, SceneActor};
use occlide::{ProbeResult, Result, Transform};

use super::state::{Document, Workbench};
use crate::window::gesture::{Grip, Handling};
use crate::window::stage::{Stage, bring_motion_along};

impl Workbench {
    pub fn edit(&mut self, index: usize, change: impl FnOnce(&mut SceneActor)) {
        let name = format!("the change to {}", self.name(index));
        let edited = self.undoable(name, |bench| bench.stage.edit(index, change));
        self.attempt(edited);
    }

    pub fn set_hidden(&mut self, index: usize, mesh: &str, is_hidden: bool) {
        let verb = if is_hidden { "hiding" } else { "showing" };
        let change = |bench: &mut Self| bench.stage.set_hidden(index, mesh, is_hidden);
        let changed = self.undoable(format!("{verb} {mesh}"), change);
        self.attempt(changed);
    }

    /// Moves or turns an actor in the world's axes.
    pub fn shift(&mut self, index: usize, change: impl FnOnce(&mut Transform)) {
        let moved = self.stage.moved(index, change);
        if let Some(transform) = self.attempt(moved) {
            self.edit(index, |actor| actor.transform = transform);
        }
    }

    /// Adds an actor, and selects it.
    pub(super) fn add(&mut self, actor: SceneActor, spec: ActorSpec) -> Result<()> {
        let name = format!("adding {}", actor.name);
        let (stage, last) = (self.stage.with_actor(actor, spec)?, self.stage.cast().len());
        self.undoable(name, |bench| bench.restage(stage, Some(last)))
    }

    /// Shows a changed copy of the stage, perhaps with one of its actors selected.
    pub(super) fn restage(&mut self, stage: Stage, selected: Option<usize>) -> Result<()> {
        let document = Document {
            stage,
            source: self.source.clone(),
            home: self.home.clone(),
            settings: self.settings.clone(),
            questions: self.questions,
            orbit: self.orbit,
        };
        self.previous = Some(self.swap(document)?);
        self.selected = selected;
        Ok(())
    }

    /// Stands a copy of an actor to its right.
    pub fn duplicate(&mut self, index: usize) {
        let mut actor = self.stage.actor(index);
        let right = self.orbit.lens().right;
        let bounds = self.stage.bounds([index]);
        let width = bounds.map_or(0.0, |[min, max]| (max - min).dot(right.abs()));
        let moved = self.stage.moved(index, |transform| {
            transform.position = (DVec3::from(transform.position) + right * width).into();
        });
        let added = moved.and_then(|transform| {
            let before = std::mem::replace(&mut actor.transform, transform);
            bring_motion_along(&mut actor, before);
            self.add(actor, self.stage.script().scene.file.actors[index].clone())
        });
        self.attempt(added);
    }

    pub fn remove(&mut self, index: usize) {
        let name = format!("removing {}", self.name(index));
        let removed = self.undoable(name, |bench| bench.stage.remove(index));
        self.attempt(removed);
        self.forget_indices();
    }

    /// Frames the selected actor, or else all of them.
    pub fn frame_selection(&mut self) {
        let bounds = match self.selected {
            Some(index) => self.stage.bounds([index]),
            None => self.stage.whole_bounds(),
        };
        self.orbit.frame(bounds);
    }

    /// Gives each gesture that asked in this frame what its probe hit.
    pub(super) fn grip(&mut self, answered: u64, results: &[ProbeResult]) {
        let lens = self.orbit.lens();
        for gesture in &mut self.gestures {
            let Grip::Asked { frame, probe } = gesture.grip else {
                continue;
            };
            gesture.grip = match results.get(probe) {
                _ if frame != answered => continue,
                Some(ProbeResult::Hit(hit)) => match self.stage.index_of(hit.actor) {
                    Some(index) => Grip::Actor {
                        index,
                        depth: (DVec3::from(hit.point) - lens.eye).dot(lens.forward),
                    },
                    None => Grip::Camera,
                },
                Some(ProbeResult::Untested) => Grip::Wanted,
                _ => Grip::Camera,
            };
        }
    }

    /// Applies the movement of each gesture that knows what it holds.
    pub(super) fn follow_gestures(&mut self) {
        while let Some(gesture) = self.gestures.front_mut() {
            if matches!(gesture.grip, Grip::Wanted | Grip::Asked { .. }) {
                return;
            }
            let drag = gesture.take_drag();
            let gesture = *gesture;
            // In a close-up there is no background to take hold of, and a slip would spoil the scan.
            let is_locked = self.keeps_colours() && matches!(gesture.handling, Handling::Slide);
            if let Grip::Actor { index, depth } = gesture.grip
                && (!is_locked || gesture.is_click())
            {
                if self.selected.replace(index) != Some(index) {
                    log::info!("selected {}", self.name(index));
                }
                if let Some(drag) = drag {
                    let lens = self.orbit.lens();
                    let handling = gesture.handling;
                    self.shift(index, |transform| {
                        handling.apply(transform, drag, depth, &lens)
                    });
                }
            } else if matches!(gesture.grip, Grip::Pan) {
                drag.inspect(|&drag| self.orbit.pan(drag));
            } else if let Some(drag) = drag {
                self.orbit.turn(drag);
            } else if gesture.is_click() {
                self.selected = None;
            }
            if !gesture.is_released {
                return;
            }
            self.gestures.pop_front();
            self.history.end_step();
        }
    }
}

//! What the user does to actors.

use glam::DVec3;
use occlide::scene::{ActorSpec, SceneActor};
use occlide::{ProbeResult, Result, Transform};

use super::state::{Document, Workbench};
use crate::window::gesture::Grip;
use crate::window::stage::{Stage, bring_motion_along};

impl Workbench {
    pub fn edit(&mut self, index: usize, change: impl FnOnce(&mut SceneActor)) {
        let edited = self.stage.edit(index, change);
        self.attempt(edited);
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
        self.restage(self.stage.with_actor(actor, spec)?, self.stage.cast().len())
    }

    /// Shows a changed copy of the stage, with one of its actors selected.
    pub(super) fn restage(&mut self, stage: Stage, selected: usize) -> Result<()> {
        let document = Document {
            stage,
            source: self.source.clone(),
            home: self.home.clone(),
            settings: self.settings.clone(),
            questions: self.questions,
            orbit: self.orbit,
        };
        self.previous = Some(self.swap(document)?);
        self.selected = Some(selected);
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
        let removed = self.stage.remove(index);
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
            if let Grip::Actor { index, depth } = gesture.grip {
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
        }
    }
}

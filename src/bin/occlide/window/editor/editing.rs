//! What the user does to actors.

use glam::DVec3;
use occlide::scene::{ActorSpec, SceneActor};
use occlide::{ProbeResult, Result, Transform};

use super::state::Editor;
use crate::window::scene::{DragMode, DragTarget, LiveScene, Stamps, bring_motion_along};

impl Editor {
    pub fn edit(&mut self, index: usize, change: impl FnOnce(&mut SceneActor)) {
        let name = format!("the change to {}", self.name(index));
        let edited = self.undoable(name, |editor| editor.live.edit(index, change));
        self.attempt(edited);
    }

    pub fn set_hidden(&mut self, index: usize, mesh: &str, is_hidden: bool) {
        let verb = if is_hidden { "hiding" } else { "showing" };
        let change = |editor: &mut Self| editor.live.set_hidden(index, mesh, is_hidden);
        let changed = self.undoable(format!("{verb} {mesh}"), change);
        self.attempt(changed);
    }

    /// Moves or turns an actor in the world's axes.
    pub fn shift(&mut self, index: usize, change: impl FnOnce(&mut Transform)) {
        let moved = self.live.moved(index, change);
        if let Some(transform) = self.attempt(moved) {
            self.edit(index, |actor| actor.transform = transform);
        }
    }

    /// Adds an actor, and selects it.
    pub(super) fn add(&mut self, actor: SceneActor, spec: ActorSpec, files: &Stamps) -> Result<()> {
        let name = format!("adding {}", actor.name);
        let (live, last) = (
            self.live.with_actor(actor, spec)?.with_files(files),
            self.live.scene_actors().len(),
        );
        self.undoable(name, |editor| editor.replace_scene(live, Some(last)))
    }

    /// Shows a changed copy of the scene, perhaps with one of its actors selected.
    pub(super) fn replace_scene(&mut self, live: LiveScene, selected: Option<usize>) -> Result<()> {
        self.previous = Some(self.swap(self.document_with(live))?);
        self.selected = selected;
        Ok(())
    }

    /// Stands a copy of an actor to its right.
    pub fn duplicate(&mut self, index: usize) {
        let mut actor = self.live.actor(index);
        let right = self.orbit.basis().right;
        let bounds = self.live.bounds([index]);
        let width = bounds.map_or(0.0, |[min, max]| (max - min).dot(right.abs()));
        let moved = self.live.moved(index, |transform| {
            transform.position = (DVec3::from(transform.position) + right * width).into();
        });
        let added = moved.and_then(|transform| {
            let before = std::mem::replace(&mut actor.transform, transform);
            bring_motion_along(&mut actor, before);
            let spec = self.live.scene().file.actors[index].clone();
            self.add(actor, spec, &Stamps::default())
        });
        self.attempt(added);
    }

    pub fn remove(&mut self, index: usize) {
        let name = format!("removing {}", self.name(index));
        let removed = self.undoable(name, |editor| editor.live.remove(index));
        self.attempt(removed);
        self.forget_indices();
    }

    /// Frames the selected actor, or else all of them.
    pub fn frame_selection(&mut self) {
        let bounds = match self.selected {
            Some(index) => self.live.bounds([index]),
            None => self.live.whole_bounds(),
        };
        self.orbit.frame(bounds);
    }

    /// Tells each gesture whose picking ray was cast in this frame what that ray hit.
    pub(super) fn resolve_picks(&mut self, answered: u64, results: &[ProbeResult]) {
        let basis = self.orbit.basis();
        for gesture in &mut self.gestures {
            let DragTarget::Asked { frame, probe } = gesture.target else {
                continue;
            };
            gesture.target = match results.get(probe) {
                _ if frame != answered => continue,
                Some(ProbeResult::Hit(hit)) => match self.live.index_of(hit.actor) {
                    Some(index) => DragTarget::Actor {
                        index,
                        depth: (DVec3::from(hit.point) - basis.eye).dot(basis.forward),
                    },
                    None => DragTarget::Camera,
                },
                Some(ProbeResult::Untested) => DragTarget::Wanted,
                _ => DragTarget::Camera,
            };
        }
    }

    /// Applies the movement of each gesture that knows what it holds.
    pub(super) fn follow_gestures(&mut self) {
        while let Some(gesture) = self.gestures.front_mut() {
            if matches!(
                gesture.target,
                DragTarget::Wanted | DragTarget::Asked { .. }
            ) {
                return;
            }
            let drag = gesture.take_drag();
            let gesture = *gesture;
            // In a close-up there is no background to take hold of, and a slip would spoil the scan.
            let is_locked = self.keeps_colours() && matches!(gesture.mode, DragMode::Slide);
            if let DragTarget::Actor { index, depth } = gesture.target
                && (!is_locked || gesture.is_click())
            {
                if self.selected.replace(index) != Some(index) {
                    log::info!("selected {}", self.name(index));
                }
                if let Some(drag) = drag {
                    let basis = self.orbit.basis();
                    let mode = gesture.mode;
                    self.shift(index, |transform| {
                        mode.apply(transform, drag, depth, &basis)
                    });
                }
            } else if matches!(gesture.target, DragTarget::Pan) {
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

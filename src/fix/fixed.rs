//! The result of a fix.

use serde::Serialize;

use super::changes::{Change, Outcome};
use crate::Model;
use crate::scene::{Extras, Scene};

/// What a fix did to one scene. Serialised, it is most of what `occlide fix --json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fixed {
    /// The scene's own.
    pub extras: Extras,
    /// What was taken on, in the order of the scan's events, and then what was spared.
    pub changes: Vec<Change>,
    /// The index of the actor whose clips were mended.
    #[serde(skip)]
    pub actor: usize,
    /// That actor's model, with the mended clips in place of the old.
    #[serde(skip)]
    pub model: Model,
    /// The indices of those clips.
    #[serde(skip)]
    pub changed_clips: Vec<usize>,
}

impl Fixed {
    /// Whether all that was taken on is mended.
    pub fn is_complete(&self) -> bool {
        (self.changes.iter()).all(|change| change.outcome != Outcome::Left)
    }

    /// Gives the mended model to each actor of a scene that has the old one.
    pub fn apply(&self, scene: &mut Scene) {
        let has_same_clips = |model: &Model| {
            (model.clips().iter().map(|clip| clip.name())).eq(self
                .model
                .clips()
                .iter()
                .map(|clip| clip.name()))
        };
        for actor in &mut scene.actors {
            if actor.model.data.serial == self.model.data.serial
                && (actor.model.clips().is_empty() || has_same_clips(&actor.model))
            {
                actor.model = self.model.clone();
            }
        }
    }
}

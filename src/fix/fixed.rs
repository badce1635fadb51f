//! The result of a fix.

use serde::Serialize;

use super::changes::{Change, Outcome};
use crate::error::{Result, require};
use crate::scene::{Extras, Scene};
use crate::{Clip, Model};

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

    /// Takes over what an earlier fix of the same scan did to the clips that this one has left alone.
    pub fn keep_other_clips_of(&mut self, earlier: &Self) -> Result<()> {
        require!(
            earlier.actor == self.actor && self.is_of(&earlier.model),
            "the earlier fix is of another actor"
        );
        let own = Vec::from_iter(self.changes.iter().map(|change| change.clip_index));
        for &clip in earlier
            .changed_clips
            .iter()
            .filter(|&&clip| !own.contains(&Some(clip)))
        {
            self.model = self
                .model
                .with_clip(clip, earlier.model.clips()[clip].clone());
            self.changed_clips.push(clip);
        }
        self.changed_clips.sort_unstable();
        (self.changes).extend(
            earlier
                .changes
                .iter()
                .filter(|change| !own.contains(&change.clip_index))
                .cloned(),
        );
        Ok(())
    }

    /// Gives the mended model to each actor of a scene that has the old one.
    pub fn apply(&self, scene: &mut Scene) {
        let own = (scene.actors.iter_mut()).filter(|actor| self.is_of(&actor.model));
        own.for_each(|actor| actor.model = self.model.clone());
    }

    /// A scan gives its range of motion to a model that has no clips.
    fn is_of(&self, model: &Model) -> bool {
        let [own, other] = [&self.model, model].map(|model| model.clips().iter().map(Clip::name));
        model.data.serial == self.model.data.serial && (model.clips().is_empty() || own.eq(other))
    }
}

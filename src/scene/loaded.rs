//! A scene whose models, names and layers have been resolved.

use std::collections::HashSet;

use super::actor::{SceneActor, namesake};
use super::links::Links;
use super::schema::SceneFile;
use crate::Probe;
use crate::error::{Result, require};

/// A scene that is ready to spawn.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scene {
    /// What it was loaded from. A change to the other fields does not reach it.
    pub file: SceneFile,
    /// One for each of the file's actors.
    pub actors: Vec<SceneActor>,
    /// One for each of the file's probes.
    pub probes: Vec<Probe>,
    /// What is likely to be a slip: a pattern or a mask that matches nothing.
    pub warnings: Vec<String>,
    /// In a scan: when the actors set out for their `until`, and when they arrive.
    pub(crate) travel_times: Option<[f64; 2]>,
}

impl Scene {
    /// Has actor `lead` play one of its clips once, from the scene's time zero. Every other actor
    /// that has a clip of that name plays along, and all keep their distance in time.
    pub fn play_clip(&mut self, lead: usize, clip: usize) -> Result<()> {
        require!(lead < self.actors.len(), "the scene has no actor {lead}");
        let lead = self.actors[lead].clone();
        lead.model.find_clip(clip)?;
        for actor in &mut self.actors {
            actor.time -= lead.time;
            let own = namesake(&actor.model, &lead.model, clip);
            if own.is_some() {
                actor.clip = own;
                // Looped, its last frame would show its first pose.
                actor.looped = false;
            }
        }
        Ok(())
    }

    /// A scene of only these actors, in this order, and without `ignore`. Whatever else carries
    /// them comes after them, with every mesh hidden.
    pub fn excerpt(&self, indices: &[usize]) -> Result<Self> {
        let mut actors = Vec::new();
        for &index in indices {
            require!(index < self.actors.len(), "the scene has no actor {index}");
            actors.push(self.actors[index].clone());
        }
        if actors.iter().any(|actor| actor.attachment.is_some()) {
            let links = Links::new(&self.actors);
            let mut taken: HashSet<_> = indices.iter().copied().collect();
            for &index in indices {
                for carrier in links.carriers(index).take_while(|&one| taken.insert(one)) {
                    let mut unseen = self.actors[carrier].clone();
                    unseen.hidden.fill(true);
                    actors.push(unseen);
                }
            }
        }
        actors.iter_mut().for_each(|actor| actor.ignored.clear());
        Ok(Self {
            actors,
            ..Self::default()
        })
    }

    /// This scene with another clip in place of one of an actor's, for every actor of the same model.
    #[cfg(feature = "scan")]
    pub(crate) fn with_clip(&self, actor: usize, index: usize, clip: crate::Clip) -> Self {
        let (old, mut scene) = (&self.actors[actor].model, self.clone());
        let new = old.with_clip(index, clip);
        let sharers =
            (scene.actors.iter_mut()).filter(|one| one.model.identity() == old.identity());
        sharers.for_each(|actor| actor.model = new.clone());
        scene
    }

    /// The length of the longest clip that an actor plays, in seconds.
    pub fn duration(&self) -> f64 {
        (self.actors.iter().map(SceneActor::duration)).fold(0.0, f64::max)
    }
}

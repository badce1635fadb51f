//! Gives a spawned scene's actors their motions: those of `until`, or a stretch of the clock.

use super::actor::SceneActor;
use super::loaded::Scene;
use super::spawn::Spawned;
use crate::error::Result;
use crate::{ActorId, Actors, Track};

impl Scene {
    /// Whether any actor has an `until`.
    pub fn has_until(&self) -> bool {
        self.actors.iter().any(|actor| actor.motion.is_some())
    }

    /// Has every actor move to its `until`, from `seconds` after its own time. Those without one get
    /// a motion that goes nowhere, so that every pair that collides has a first touch.
    pub fn sweep_until(&self, actors: &mut Actors, spawned: &Spawned, seconds: f64) -> Result<()> {
        for (actor, &id) in self.actors.iter().zip(&spawned.ids) {
            let played = actor.motion.unwrap_or_default().seconds;
            actors.set_transform(id, actor.transform)?;
            actor.sweep_clip(actors, id, [seconds, seconds + played])?;
            actors.set_transform(id, actor.transform_at(1.0))?;
        }
        Ok(())
    }

    /// As [`set_time`](Self::set_time) with `to`, and every actor has a motion that starts at `from`.
    pub fn sweep(&self, actors: &mut Actors, spawned: &Spawned, from: f64, to: f64) -> Result<()> {
        self.travel(actors, spawned, from)?;
        let mut all = self.actors.iter().zip(&spawned.ids);
        all.try_for_each(|(actor, &id)| actor.sweep_clip(actors, id, [from, to]))?;
        self.travel(actors, spawned, to)
    }
}

impl SceneActor {
    fn sweep_clip(&self, actors: &mut Actors, id: ActorId, [from, to]: [f64; 2]) -> Result<()> {
        let Some(clip) = self.clip else {
            return actors.start_motion(id);
        };
        // The times are neither wrapped nor held here, or the clip would play backwards, or slowly.
        let track = |seconds| Track {
            is_looped: self.wraps(from) || self.wraps(to),
            ..Track::new(clip, self.time + seconds, 1.0)
        };
        actors.blend(id, &[track(from)])?;
        actors.start_motion(id)?;
        actors.blend(id, &[track(to)])
    }
}

//! Brings every actor's joints up to date, on all cores.

use rayon::prelude::*;

use super::registry::Actors;
use super::state::Actor;
use crate::error::Result;

/// Fewer actors than this are posed sooner than other threads wake.
pub(crate) const ACTORS_PER_CHUNK: usize = 32;

pub(crate) fn pose_all(scene: &mut Actors) -> Result<()> {
    // Carriers are sampled on all cores, before any rider asks where they are.
    update(&mut scene.slots, |actor| actor.mount.is_none())?;
    let riders = Vec::from_iter(
        scene
            .iter()
            .filter(|actor| actor.mount.is_some())
            .map(|actor| actor.id),
    );
    for &rider in &riders {
        scene.placed(rider)?;
    }
    if riders.is_empty() {
        Ok(())
    } else {
        update(&mut scene.slots, |_| true)
    }
}

fn update(slots: &mut [Option<Actor>], is_ready: fn(&Actor) -> bool) -> Result<()> {
    let update = |slots: &mut [Option<Actor>]| {
        let mut ready = slots.iter_mut().flatten().filter(|actor| is_ready(actor));
        ready.try_for_each(Actor::update_pose)
    };
    if slots.len() < 2 * ACTORS_PER_CHUNK {
        return update(slots);
    }
    slots.par_chunks_mut(ACTORS_PER_CHUNK).try_for_each(update)
}

//! The recent past of actors, for probes that name a moment.

use std::mem::MaybeUninit;

use occlide::Actors;

use crate::ids::{OcclideActorId, OcclideWorldId};
use crate::status::OcclideStatus;

/// Has an actor, and what it carries, keep the last `seconds` of its past. With 0, the default, it keeps none.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_set_history(actor: OcclideActorId, seconds: f64) -> OcclideStatus {
    actor.set(|actors, id| actors.set_history(id, seconds))
}

/// The seconds that `occlide_actor_set_history` gave.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_get_history(
    actor: OcclideActorId,
    seconds: Option<&mut MaybeUninit<f64>>,
) -> OcclideStatus {
    actor.get(seconds, "seconds", |actors, id| actors.history(id))
}

/// Notes where each actor with a history is and how it is posed, as of `now` on your own clock. Call it once a tick.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_world_remember(world: OcclideWorldId, now: f64) -> OcclideStatus {
    world.call(|stage| Ok(stage.actors().remember(now)?))
}

/// Says that an actor has jumped since the last `occlide_world_remember`, so that no probe finds it on the way.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_break_history(actor: OcclideActorId) -> OcclideStatus {
    actor.set(Actors::break_history)
}

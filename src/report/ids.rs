//! The ids of models and actors.

use std::sync::atomic::{AtomicU64, Ordering};

/// The low bits of an actor's number are its slot.
pub(crate) const SLOT_BITS: u32 = 16;

/// A number that no earlier call has returned, and that is larger than all of theirs.
pub(crate) fn next_serial() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// Names a model that was given to [`Actors::add_model`](crate::Actors::add_model).
///
/// It converts to a `u64` and back. No model has the number 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModelId(pub(crate) u64);

/// Names an actor. An id is never used twice, and ids sort in the order of spawning.
///
/// It converts to a `u64` and back, in the same order. No actor has the number 0, and a number that
/// is no actor's gives [`Error::StaleActor`](crate::Error::StaleActor) where it is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActorId {
    pub(crate) generation: u64,
    pub(crate) slot: u32,
}

impl ActorId {
    /// The actor's index in the GPU's verdict buffer. A later actor may take it after a despawn.
    pub fn slot(self) -> u32 {
        self.slot
    }
}

impl From<ModelId> for u64 {
    fn from(id: ModelId) -> Self {
        id.0
    }
}

impl From<u64> for ModelId {
    fn from(number: u64) -> Self {
        Self(number)
    }
}

impl From<ActorId> for u64 {
    fn from(id: ActorId) -> Self {
        id.generation << SLOT_BITS | u64::from(id.slot)
    }
}

impl From<u64> for ActorId {
    fn from(number: u64) -> Self {
        Self {
            generation: number >> SLOT_BITS,
            slot: (number % (1 << SLOT_BITS)) as u32,
        }
    }
}

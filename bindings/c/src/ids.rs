//! The ids that C holds by value.

use occlide::ActorId;

/// An index that stands for none.
pub const OCCLIDE_NONE: u32 = 0xFFFF_FFFF;

/// Meshes with their nodes and clips. It never changes, and any number of worlds may use it.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct OcclideModelId {
    pub value: u64,
}

/// Actors, and what tests them: on a device of its own, or as a detector on yours.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct OcclideWorldId {
    pub value: u64,
}

/// One posed copy of a model in a world. `value` alone tells any two actors apart, and grows with each.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct OcclideActorId {
    pub world: OcclideWorldId,
    pub value: u64,
}

/// What one frame found. It outlives its world.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct OcclideReportId {
    pub value: u64,
}

/// Two parts of one model. Any number of its actors, in any worlds, may test them against each other.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct OcclidePartPairId {
    pub value: u64,
}

/// Turns late reports into the moves that keep actors apart. It remembers where they met.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct OcclidePusherId {
    pub value: u64,
}

impl OcclideWorldId {
    pub fn actor(self, actor: ActorId) -> OcclideActorId {
        OcclideActorId {
            world: self,
            value: actor.into(),
        }
    }
}

impl OcclideActorId {
    pub fn id(self) -> ActorId {
        self.value.into()
    }
}

pub fn index_or_none(index: Option<usize>) -> u32 {
    index.map_or(OCCLIDE_NONE, |index| index as u32)
}

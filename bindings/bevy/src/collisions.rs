//! What the latest test found.

use std::collections::BTreeMap;
use std::time::Duration;

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::prelude::*;

use crate::answers::{Collision, Near};
use crate::trail::Trail;

/// What the latest test found. It describes an earlier frame, at [`posed_at`](Self::posed_at).
#[derive(Resource, Clone, Debug, Default)]
pub struct Collisions {
    pub(crate) posed_at: Option<Duration>,
    pub(crate) tested: EntityHashSet,
    pub(crate) touching: BTreeMap<[Entity; 2], Collision>,
    /// The colliders that each one touches.
    pub(crate) partners: EntityHashMap<Vec<Entity>>,
    pub(crate) within: EntityHashMap<Vec<Collision>>,
    pub(crate) near: Vec<Near>,
    pub(crate) transforms: EntityHashMap<GlobalTransform>,
    /// Only while gizmos are drawn.
    pub(crate) trails: Vec<Trail>,
}

/// The same for a pair in either order.
pub(crate) fn pair_key([one, other]: [Entity; 2]) -> [Entity; 2] {
    [one.min(other), one.max(other)]
}

impl Collisions {
    /// `Time::elapsed` in the frame whose poses were tested. There is none before the first answer.
    pub fn posed_at(&self) -> Option<Duration> {
        self.posed_at
    }

    /// Whether a collider took part with all its meshes that have loaded. It does not while they are
    /// being prepared, or while a [`Fault`](crate::Fault) leaves it out.
    pub fn is_tested(&self, collider: Entity) -> bool {
        self.tested.contains(&collider)
    }

    /// Every pair of colliders that touch.
    pub fn iter(&self) -> impl Iterator<Item = &Collision> {
        self.touching.values()
    }

    /// The collision of two colliders, given in either order.
    pub fn between(&self, one: Entity, other: Entity) -> Option<&Collision> {
        self.touching.get(&pair_key([one, other]))
    }

    /// The collisions of one collider, each [seen from](Collision::seen_from) its side.
    pub fn of(&self, collider: Entity) -> impl Iterator<Item = Collision> {
        let partners = self.partners.get(&collider).into_iter().flatten();
        partners.filter_map(move |&other| self.between(collider, other)?.seen_from(collider))
    }

    /// The pairs of a collider's [`SelfCollision`](crate::SelfCollision) that touch, in their order. Each array
    /// of two follows the pair's groups of bones.
    pub fn self_collisions(&self, collider: Entity) -> &[Collision] {
        self.within.get(&collider).map_or(&[], Vec::as_slice)
    }

    /// Where a collider was in the tested frame. It may have moved on since.
    pub fn transform(&self, collider: Entity) -> Option<GlobalTransform> {
        self.transforms.get(&collider).copied()
    }

    /// The pairs that do not touch, but are [`within`](crate::Collider::within) the margin of either.
    pub fn near(&self) -> &[Near] {
        &self.near
    }
}

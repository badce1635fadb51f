//! occlide's answers in Bevy's terms: entities for actors, bones and meshes, and `Vec3` for points.
//!
//! Each array of two follows the order of its `colliders`. Points are in world space, as it was in the
//! tested frame. An entity may have been despawned since.

use bevy::prelude::*;

use crate::cast::CastId;

/// Two colliders that touch.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collision {
    /// The entities with the [`Collider`](crate::Collider)s, in no set order.
    pub colliders: [Entity; 2],
    /// One for each pair of bones whose triangles cross.
    pub contacts: Vec<Contact>,
    /// Where no triangles cross: the collider that lies inside the other.
    pub contained: Option<Entity>,
    /// The first touch, if either is swept. The other fields describe the sweep's end.
    pub impact: Option<Impact>,
    /// If they overlap, and either asks for its depth.
    pub penetration: Option<Penetration>,
    /// The space that is inside both, if they overlap and either asks for it.
    pub volume: Option<f32>,
}

impl Collision {
    /// The index of a collider in each array of two, if it is one of them.
    pub fn side_of(&self, collider: Entity) -> Option<usize> {
        self.colliders.iter().position(|&one| one == collider)
    }

    /// This collision with one of its colliders first in each array, and its directions turned to match.
    pub fn seen_from(&self, collider: Entity) -> Option<Self> {
        let mut seen = self.clone();
        if self.side_of(collider)? == 0 {
            return Some(seen);
        }
        seen.colliders.reverse();
        for contact in &mut seen.contacts {
            contact.normal = -contact.normal;
            contact.bones.reverse();
            contact.spots.reverse();
        }
        if let Some(impact) = &mut seen.impact {
            impact.normal = -impact.normal;
            impact.bones.reverse();
            impact.spots = impact.spots.map(|[first, second]| [second, first]);
        }
        if let Some(penetration) = &mut seen.penetration {
            penetration.push = -penetration.push;
        }
        Some(seen)
    }
}

/// Where the triangles of one pair of bones cross.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// A point on both surfaces.
    pub point: Vec3,
    /// The unit normal of the second collider's triangle. [`Collision::seen_from`] negates it if it swaps the two.
    pub normal: Vec3,
    /// On each, the joint with the most weight at the point. For a mesh without a skin it is the
    /// mesh's parent, which is its glTF node, or the collider if that has the mesh itself.
    pub bones: [Entity; 2],
    /// The point on each.
    pub spots: [Spot; 2],
}

/// A point of a surface, in terms that still hold when it has moved on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spot {
    /// The entity with the `Mesh3d`.
    pub mesh: Entity,
    /// The corners of the triangle, as indices into that mesh's attributes.
    pub vertices: [u32; 3],
    /// The weight of each corner.
    pub barycentric: Vec3,
    /// The point in the space of the bone that is reported with it. A child of the bone with this
    /// translation stays there.
    pub in_bone: Vec3,
}

/// The first touch of two colliders during a sweep.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// How far they had gone, from 0 at the test before to 1 at this one.
    pub fraction: f32,
    /// Where they touched then.
    pub point: Vec3,
    /// A unit normal that leads from the second collider to the first.
    pub normal: Vec3,
    /// As in [`Contact::bones`].
    pub bones: [Entity; 2],
    /// The point on each. There is none if one started inside the other.
    pub spots: Option<[Spot; 2]>,
}

/// How far two colliders have gone into each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Penetration {
    /// The greatest distance from a buried point of either surface to the other surface.
    pub depth: f32,
    /// That point.
    pub deepest: Vec3,
    /// The unit direction in which moving the second collider shrinks the overlap fastest.
    pub push: Vec3,
}

/// The shortest way between two colliders that do not touch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Near {
    /// The entities with the [`Collider`](crate::Collider)s, in no set order.
    pub colliders: [Entity; 2],
    /// Its length.
    pub distance: f32,
    /// Its end on each.
    pub points: [Vec3; 2],
    /// As in [`Contact::bones`].
    pub bones: [Entity; 2],
    /// Its end on each.
    pub spots: [Spot; 2],
}

/// Two colliders have begun to touch.
#[derive(Message, Clone, Debug, PartialEq, Deref)]
pub struct CollisionBegan(pub Collision);

/// Two colliders have parted, or one is gone.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CollisionEnded {
    /// The entities that had the [`Collider`](crate::Collider)s, in no set order.
    pub colliders: [Entity; 2],
}

/// Each [`CollisionBegan`] and [`CollisionEnded`] once more, in the order in which they happened.
///
/// Read this in `FixedUpdate`, or in any system that skips frames. There, two readers could not tell
/// a pair that touched and parted from one that parted and touched again.
#[derive(Message, Clone, Debug, PartialEq)]
#[expect(
    clippy::large_enum_variant,
    reason = "a box would stand in the way of patterns"
)]
pub enum CollisionChanged {
    /// Two colliders have begun to touch.
    Began(CollisionBegan),
    /// Two colliders have parted, or one is gone.
    Ended(CollisionEnded),
}

/// For observers on a collider's entity: it has begun to touch another. Each of the two gets one.
#[derive(EntityEvent, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TouchBegan {
    /// The collider that is told.
    pub entity: Entity,
    /// The one that it touches.
    pub other: Entity,
    /// With `entity` first in each array.
    pub collision: Collision,
}

/// For observers on a collider's entity: it has parted from another, or that one is gone.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TouchEnded {
    /// The collider that is told.
    pub entity: Entity,
    /// The one that it touched.
    pub other: Entity,
}

/// A cast's first touch of a surface, from either side.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The entity with the [`Collider`](crate::Collider).
    pub collider: Entity,
    /// As in [`Contact::bones`].
    pub bone: Entity,
    /// How far the cast's centre travelled: 0 if it started in touch.
    pub distance: f32,
    /// The point on the surface.
    pub point: Vec3,
    /// A unit normal that faces the cast.
    pub normal: Vec3,
    /// The point on the mesh.
    pub spot: Spot,
}

/// What a cast met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CastResult {
    /// It touched nothing.
    Miss,
    /// It touched a surface.
    Hit(Hit),
    /// There is no answer. A [`Fault`] has said why, or the plugin's thread was too far behind to keep the cast's poses.
    Untested,
}

/// The answer to a [`Casts::cast`](crate::Casts::cast). Answers come in the order of casting.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastAnswered {
    /// What that call returned.
    pub id: CastId,
    /// Its first touch.
    pub result: CastResult,
    /// If it went [`through`](crate::Cast::through): its first touch of each collider, nearest first.
    pub along: Vec<Hit>,
}

impl CastAnswered {
    pub(crate) fn untested(id: CastId) -> Self {
        Self {
            id,
            result: CastResult::Untested,
            along: Vec::new(),
        }
    }
}

/// Something could not be tested. It is logged too. A fault that lasts is reported once.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct Fault {
    /// The collider at fault, if there is one. It is left out until it is mended, unless only its sweep,
    /// its measures or its self-collision was refused.
    pub collider: Option<Entity>,
    /// The cause.
    pub error: occlide::Error,
}

impl Fault {
    pub(crate) fn logged(collider: Option<Entity>, error: occlide::Error) -> Self {
        match collider {
            Some(collider) => error!("collider {collider}: {error}"),
            None => error!("{error}"),
        }
        Self { collider, error }
    }
}

//! Where on a surface, when, how near, how deep and how much.

use super::bone::Bone;

/// A point of an actor's surface, in terms that still hold when the actor has moved on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spot {
    /// An index into [`Model::mesh_names`](crate::Model::mesh_names).
    pub mesh: u32,
    /// An index into [`Model::triangles`](crate::Model::triangles).
    pub triangle: u32,
    /// The weight of each of that triangle's corners.
    pub barycentric: [f32; 3],
    /// The point in the space of the bone that is reported with it. That bone's
    /// [`node_transform`](crate::Actors::node_transform) takes it to the world, in any later pose.
    pub in_bone: [f32; 3],
}

/// The first touch of two actors during a [motion](crate::Actors::start_motion).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// How far the motion had gone, from 0 to 1.
    pub fraction: f64,
    /// Where they touched then, in world space.
    pub point: [f64; 3],
    /// A unit normal that leads from `b` to `a`.
    pub normal: [f32; 3],
    /// The bone of `a` with the most weight at the point.
    pub bone_a: Bone,
    /// The same for `b`.
    pub bone_b: Bone,
    /// The point on `a`, and on `b`. There is none if one started inside the other: the point is
    /// then a vertex of the inner actor, and the bones are those whose boxes lie nearest.
    pub spots: Option<[Spot; 2]>,
}

/// The shortest way between two actors that do not collide.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Near {
    /// Its length.
    pub distance: f64,
    /// Its end on `a`, in world space.
    pub point_a: [f64; 3],
    /// Its end on `b`.
    pub point_b: [f64; 3],
    /// The bone of `a` with the most weight at its point.
    pub bone_a: Bone,
    /// The same for `b`.
    pub bone_b: Bone,
    /// The point on `a`, and the point on `b`.
    pub spots: [Spot; 2],
}

/// How far two actors have gone into each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Penetration {
    /// The greatest distance from a buried point of either surface to the other surface.
    pub depth: f64,
    /// That point, in world space.
    pub deepest: [f64; 3],
    /// The unit direction in which moving `b` shrinks the overlap fastest.
    pub push: [f32; 3],
}

/// The space that is inside both of two actors.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Overlap {
    /// Its volume. What is inside two pieces of one actor counts once.
    pub volume: f64,
    /// For each vertex of `a`'s model, and then of `b`'s: how fast the volume grows as that vertex moves along
    /// each axis of the world. Both are empty unless [`Measures::gradients`](crate::Measures::gradients) is on.
    pub gradients: [Vec<[f32; 3]>; 2],
}

/// The triangles of each of two actors that lie inside the other, or have passed behind its faces if it has no inside.
///
/// Each array holds `a`'s and then `b`'s, as sorted indices into [`Model::triangles`](crate::Model::triangles).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BuriedSurface {
    /// Those that are wholly buried.
    pub whole: [Vec<u32>; 2],
    /// Those that may be partly buried: the other surface cuts or touches them, they lie in one of its openings,
    /// or its mesh is too tangled there for a quick test.
    pub cut: [Vec<u32>; 2],
}

/// How far a point is from an actor's surface, and on which side.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SignedDistance {
    /// It is negative inside the actor, or behind the faces of one that is a surface only.
    /// It is infinite if nothing of the actor is there, and the other fields then mean nothing.
    pub distance: f32,
    /// The nearest triangle, as an index into [`Model::triangles`](crate::Model::triangles).
    pub triangle: u32,
    /// The weight of each of that triangle's corners at the nearest point.
    pub barycentric: [f32; 3],
}

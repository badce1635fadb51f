//! A report in a scene's names. Serialised, an [`Answer`] is a line of `occlide check --json`.

use serde::Serialize;

use super::schema::Extras;
use crate::Method;

/// What [`Scene::check`](super::Scene::check) found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// The scene's own.
    pub extras: Extras,
    /// The method that tested it.
    pub method: Method,
    /// Sorted by `a` and then `b`.
    pub collisions: Vec<Collision>,
    /// If a margin was given: the pairs that are apart, but within it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub near: Option<Vec<Near>>,
    /// The pairs that got no answer.
    pub untested: Vec<Untested>,
    /// Each probe's first touch.
    pub hits: Vec<Option<Hit>>,
}

/// Two actors that collide, or one whose parts do.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Collision {
    /// The actor that comes first in the scene.
    pub a: String,
    /// The other actor.
    pub b: String,
    /// The inner actor, where no triangles cross.
    pub contained: Option<String>,
    /// One for each pair of bones that cross.
    pub contacts: Vec<Touch>,
    /// Left out unless something moves, and null if no surfaces touched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub impact: Option<Option<Impact>>,
    /// If it was asked for.
    #[serde(flatten)]
    pub depth: Option<Depth>,
    /// If it was asked for: the space that is inside both actors. It is null within one actor, and for a pair that
    /// has parted by the end of its motion.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub volume: Option<Option<f64>>,
    /// If it was asked for: a short move of `b` after which the two are apart. It is null if there is
    /// none within the axes, within one actor, or if the pair has parted by the end of its motion.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub separation: Option<Option<[f64; 3]>>,
}

/// A point on both surfaces.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Touch {
    /// In world space.
    pub point: [f64; 3],
    /// A unit normal of `b`.
    pub normal: [f32; 3],
    /// Where that is on each actor.
    #[serde(flatten)]
    pub sides: Sides,
}

/// A place on each of two actors.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sides {
    /// The bone of `a` with the most weight there.
    pub bone_a: String,
    /// The same for `b`.
    pub bone_b: String,
    /// The point on `a`, unless one actor started inside the other.
    pub on_a: Option<Spot>,
    /// The same for `b`.
    pub on_b: Option<Spot>,
}

/// A point of an actor's surface.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Spot {
    /// The name of the mesh's node.
    pub mesh: String,
    /// An index into the actor's faces, as `occlide export` writes them.
    pub triangle: u32,
    /// The weight of each of that face's corners.
    pub barycentric: [f32; 3],
    /// The point in its bone's space.
    pub in_bone: [f32; 3],
}

/// The first touch during a motion.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Impact {
    /// How far the motion had gone, from 0 to 1.
    pub fraction: f64,
    /// Where they touched then.
    #[serde(flatten)]
    pub touch: Touch,
}

/// All three are null for a pair that does not overlap at the end of its motion.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Depth {
    /// The greatest distance from a buried point of either surface to the other surface.
    pub depth: Option<f64>,
    /// That point.
    pub deepest: Option<[f64; 3]>,
    /// The unit direction in which moving `b` shrinks the overlap fastest.
    pub push: Option<[f32; 3]>,
}

/// The shortest way between two actors that are apart.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Near {
    /// The actor that comes first in the scene.
    pub a: String,
    /// The other actor.
    pub b: String,
    /// Its length.
    pub distance: f64,
    /// Its end on `a`.
    pub point_a: [f64; 3],
    /// Its end on `b`.
    pub point_b: [f64; 3],
    /// Where that is on each actor.
    #[serde(flatten)]
    pub sides: Sides,
}

/// A pair for which the device's buffers had no room.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Untested {
    /// The actor that comes first in the scene.
    pub a: String,
    /// The other actor.
    pub b: String,
}

/// A probe's touch.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hit {
    /// The actor that was touched.
    pub actor: String,
    /// Its bone with the most weight at the point.
    pub bone: String,
    /// How far the probe's centre travelled.
    pub distance: f64,
    /// The point on the surface.
    pub point: [f64; 3],
    /// A unit normal that faces the probe.
    pub normal: [f32; 3],
    /// Where that is on the actor.
    #[serde(flatten)]
    pub spot: Spot,
    /// For a probe that goes through: its first touch of each actor, this one first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub along: Vec<Hit>,
}

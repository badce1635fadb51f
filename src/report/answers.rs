//! The answers for pairs and probes.

use std::fmt;

use super::bone::Bone;
use super::ids::ActorId;
use super::measures::{BuriedSurface, Impact, Near, Overlap, Penetration, Spot};

/// How a frame is tested.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "gltf", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "gltf", serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Method {
    /// Depth tests and occlusion queries, as the technique was published.
    Basic,
    /// Depth, stencil and occlusion queries, in views fitted to where the actors may touch.
    Fitted,
    /// Triangle against triangle, in compute shaders. It alone gives contacts and bones.
    #[default]
    Exact,
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Basic => "basic",
            Self::Fitted => "fitted",
            Self::Exact => "exact",
        })
    }
}

/// The answer for a pair of actors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// They are apart.
    Separate,
    /// Their surfaces cross or touch, or a piece of one lies inside the other: now, or during a motion.
    Colliding,
    /// There is no answer: a GPU list was full, one of them was not in that frame, or an actor was not tested against itself.
    Untested,
}

/// Where the triangles of one pair of bones cross.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// A point on both surfaces, in world space.
    pub point: [f64; 3],
    /// The unit normal of `b`'s triangle.
    pub normal: [f32; 3],
    /// The bone of `a` with the most weight at the point.
    pub bone_a: Bone,
    /// The bone of `b` with the most weight at the point.
    pub bone_b: Bone,
    /// The point on `a`, and on `b`.
    pub spots: [Spot; 2],
}

/// The two occlusion queries of one view.
///
/// On a device without precise queries, only zero and non-zero mean anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct QueryCounts {
    /// Samples of `b` at or behind the front of `a`.
    pub a_to_b: u32,
    /// Samples of `a` at or behind the front of `b`.
    pub b_to_a: u32,
}

/// A pair of actors whose boxes overlapped, and what its test found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pair {
    /// The actor that was spawned first.
    pub a: ActorId,
    /// The other actor.
    pub b: ActorId,
    /// Whether they collide.
    pub verdict: Verdict,
    /// From [`Method::Exact`], where no triangles cross: the inner actor, or `a` if both are.
    pub contained: Option<ActorId>,
    /// From [`Method::Exact`]: one contact for each pair of bones that cross, sorted by node.
    pub contacts: Vec<Contact>,
    /// From the depth methods: the raw queries of each view, from the finest look that it needed.
    pub queries: Vec<QueryCounts>,
    /// The first touch, if they collide and either has a [motion](crate::Actors::start_motion).
    /// All other fields describe that motion's end.
    pub impact: Option<Box<Impact>>,
    /// If they do not collide, but come [within](crate::Measures::within) the margin of either.
    pub near: Option<Box<Near>>,
    /// If they overlap, and either asks for its [depth](crate::Measures::depth).
    pub penetration: Option<Box<Penetration>>,
    /// If they overlap, and either asks for its [volume](crate::Measures::volume).
    pub overlap: Option<Box<Overlap>>,
    /// If they overlap, and either asks for its [buried surface](crate::Measures::buried_surface).
    pub buried_surface: Option<Box<BuriedSurface>>,
}

/// A change since the last report.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// Two actors have begun to collide.
    #[non_exhaustive]
    Began {
        /// The actor that was spawned first.
        a: ActorId,
        /// The other actor.
        b: ActorId,
        /// As in [`Pair::contacts`].
        contacts: Vec<Contact>,
        /// As in [`Pair::impact`].
        impact: Option<Box<Impact>>,
    },
    /// Two actors have parted, or one was despawned. An untested frame ends nothing.
    #[non_exhaustive]
    Ended {
        /// The actor that was spawned first.
        a: ActorId,
        /// The other actor.
        b: ActorId,
    },
}

/// A probe's first touch.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The actor that was touched.
    pub actor: ActorId,
    /// Its bone with the most weight at the point.
    pub bone: Bone,
    /// How far the probe's centre travelled: 0 if it started in touch.
    pub distance: f64,
    /// The point on the surface, in world space.
    pub point: [f64; 3],
    /// A unit normal that faces the probe.
    pub normal: [f32; 3],
    /// The point on the actor.
    pub spot: Spot,
}

/// The answer for a probe.
#[derive(Clone, Debug, PartialEq)]
pub enum ProbeResult {
    /// It touched nothing.
    Miss,
    /// It touched a surface.
    Hit(Hit),
    /// There is no answer: a GPU list was full, or the poses that it was cast for are not known.
    Untested,
}

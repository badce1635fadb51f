//! Rays, and casts of spheres and capsules.

use bevy::prelude::*;
use occlide::Probe;

/// A ray, or a sphere or a capsule moved along a segment, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cast(pub(crate) Probe);

impl Cast {
    /// A ray against every layer.
    pub fn ray(from: Vec3, to: Vec3) -> Self {
        Self::sphere(from, to, 0.0)
    }

    /// A sphere against every layer. With `from` equal to `to`, it is tested in place.
    pub fn sphere(from: Vec3, to: Vec3, radius: f32) -> Self {
        Self::capsule(from, to, Vec3::ZERO, radius)
    }

    /// A capsule against every layer. `half_axis` leads from its centre to the centre of either cap.
    pub fn capsule(from: Vec3, to: Vec3, half_axis: Vec3, radius: f32) -> Self {
        let [from, to] = [from, to].map(|end| end.as_dvec3().to_array());
        Self(Probe::capsule(from, to, half_axis.to_array(), radius))
    }

    /// This cast, against only the colliders in these layers.
    pub fn with_mask(self, mask: u64) -> Self {
        Self(self.0.with_mask(mask))
    }

    /// This cast, going on through what it touches. See [`CastAnswered::along`](crate::CastAnswered::along).
    pub fn through(self) -> Self {
        Self(self.0.through())
    }
}

/// Ties a [`CastAnswered`](crate::CastAnswered) to its cast. Later casts have greater ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CastId(u64);

#[derive(Clone, Debug)]
pub(crate) struct Asked {
    pub id: CastId,
    pub cast: Cast,
    pub spared: Vec<Entity>,
}

/// The casts of this frame. Each is judged against this frame's poses, however late its answer comes.
#[derive(Resource, Debug, Default)]
pub struct Casts {
    pub(crate) waiting: Vec<Asked>,
    /// The rays of the pointers. They go with every test, and their answers are not the game's.
    pub(crate) standing: Vec<Asked>,
    count: u64,
}

impl Casts {
    /// Adds a cast. Exactly one [`CastAnswered`](crate::CastAnswered) with this id comes in a later frame.
    pub fn cast(&mut self, cast: Cast) -> CastId {
        self.cast_sparing(cast, [])
    }

    /// The same, for one that passes through some colliders and through those below them, as a shot does
    /// through whoever fires it and his gun.
    pub fn cast_sparing(&mut self, cast: Cast, spared: impl IntoIterator<Item = Entity>) -> CastId {
        let (id, spared) = (self.next_id(), spared.into_iter().collect());
        self.waiting.push(Asked { id, cast, spared });
        id
    }

    pub(crate) fn next_id(&mut self) -> CastId {
        self.count += 1;
        CastId(self.count)
    }
}

//! Where one pair of actors meets: a few planes, as in a physics engine's persistent contact manifold.
//!
//! An *offset* leads from the position of the pair's `a` to that of its `b`. Lengths go by the mover's size,
//! so that units do not matter.

use glam::{DVec3, Vec3};

use crate::plan::axes::Subspace;
use crate::report::{Pair, Verdict};

/// Actors come to rest this far apart, so that their reports have an exact distance and not a depth.
const GAP: f64 = 0.001;
/// Two points that are nearer than this give no direction.
const NOISE: f64 = 1e-5;
/// Two that are no deeper in each other than this just touch.
const RESTING: f64 = 1e-4;
/// Two bodies that are deeper in each other than this seldom part along their push.
const DEEP: f64 = 0.02;
/// A plane goes if so many reports have not confirmed it.
const LIFETIME: u32 = 32;
/// Enough for a floor and a corner, which one actor may have all of.
const MOST_PLANES: usize = 4;
/// The cosine above which a new plane replaces an old one.
const SAME_NORMAL: f64 = 0.99;

#[derive(Clone, Debug, Default)]
pub(super) struct Contact {
    /// Oldest first.
    planes: Vec<Plane>,
}

#[derive(Clone, Copy, Debug)]
struct Plane {
    /// Moving `b` this way parts the two.
    normal: DVec3,
    /// An offset at which they just touch.
    touching: DVec3,
    kind: Kind,
    age: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Distance,
    Depth,
    Escape,
}

/// What a report says of the pair.
pub(super) struct Sighting<'a> {
    pub pair: &'a Pair,
    /// As it was tested.
    pub offset: DVec3,
    pub size: f64,
}

impl Sighting<'_> {
    pub(super) fn push(&self) -> Option<DVec3> {
        Vec3::from(self.pair.penetration.as_ref()?.push)
            .as_dvec3()
            .try_normalize()
    }
}

impl Plane {
    fn clearance(&self, offset: DVec3) -> f64 {
        self.normal.dot(offset - self.touching)
    }
}

impl Contact {
    pub(super) fn is_empty(&self) -> bool {
        self.planes.is_empty()
    }

    /// Whether an overlap is one that no push along its direction is likely to end.
    pub(super) fn is_tangled(&self, seen: &Sighting, space: &Subspace) -> bool {
        // Two that merely rest on each other are not.
        let penetration = seen.pair.penetration.as_ref();
        let Some(penetration) = penetration.filter(|one| one.depth > RESTING * seen.size) else {
            return false;
        };
        let was_obeyed = |plane: &Plane| plane.clearance(seen.offset) >= 0.0;
        let has_failed =
            (self.planes.iter()).any(|one| one.kind != Kind::Distance && was_obeyed(one));
        let leads_nowhere = (seen.push()).is_none_or(|push| space.part_of(push).length() < 0.5);
        let is_deep = penetration.depth > DEEP * seen.size;
        !self.is_outdated(seen) && (has_failed || is_deep || leads_nowhere)
    }

    /// Whether it was tested before an escape had been made.
    fn is_outdated(&self, seen: &Sighting) -> bool {
        (self.planes.iter()).any(|one| one.kind == Kind::Escape && one.clearance(seen.offset) < 0.0)
    }

    pub(super) fn learn(&mut self, seen: &Sighting) {
        self.planes.retain_mut(|plane| {
            plane.age += 1;
            plane.age < LIFETIME
        });
        let pair = seen.pair;
        if let Some(near) = &pair.near {
            // A plane is out of date if it has something nearer than the nearest.
            let least = near.distance - GAP * seen.size;
            self.planes
                .retain(|plane| plane.clearance(seen.offset) >= least);
            let way = DVec3::from(near.point_b) - DVec3::from(near.point_a);
            if way.length() > NOISE * seen.size {
                self.add(way.normalize(), seen.offset - way, Kind::Distance);
            }
        } else if pair.verdict == Verdict::Separate {
            self.planes.clear();
        } else if let Some((penetration, push)) = pair.penetration.as_ref().zip(seen.push())
            && !self.is_outdated(seen)
        {
            self.add(push, seen.offset + push * penetration.depth, Kind::Depth);
        }
    }

    /// Replaces all that it knows by a move that parts the two from their present offset.
    pub(super) fn escape(&mut self, offset: DVec3, way_out: DVec3) {
        self.planes.clear();
        if let Some(normal) = way_out.try_normalize() {
            self.add(normal, offset + way_out, Kind::Escape);
        }
    }

    fn add(&mut self, normal: DVec3, touching: DVec3, kind: Kind) {
        self.planes
            .retain(|plane| plane.normal.dot(normal) < SAME_NORMAL);
        if self.planes.len() == MOST_PLANES {
            self.planes.remove(0);
        }
        self.planes.push(Plane {
            normal,
            touching,
            kind,
            age: 0,
        });
    }

    /// If what is not a mover has jumped, its planes would drag the mover along.
    pub(super) fn forget_far_from(&mut self, offset: DVec3, reach: f64) {
        self.planes
            .retain(|plane| plane.touching.distance(offset) <= reach);
    }

    /// Each plane's normal, and how far along that `b` must move from this offset.
    pub(super) fn shortfalls(
        &self,
        offset: DVec3,
        size: f64,
    ) -> impl Iterator<Item = (DVec3, f64)> {
        self.planes.iter().map(move |plane| {
            // A report tells only of the nearest. So an ageing plane lets the actor closer, until it is that one.
            let gap = GAP * size * (1.0 - f64::from(plane.age) / f64::from(LIFETIME));
            (plane.normal, gap - plane.clearance(offset))
        })
    }
}

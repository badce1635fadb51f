//! What a frame's tests found, and the ids that it is told in.

mod answers;
mod bone;
mod ids;
mod measures;
mod transform;

use std::collections::BTreeMap;
use std::time::Duration;

pub use self::answers::{Contact, Event, Hit, Method, Pair, ProbeResult, QueryCounts, Verdict};
pub use self::bone::Bone;
pub use self::ids::{ActorId, ModelId};
pub(crate) use self::ids::{SLOT_BITS, next_serial};
pub use self::measures::{BuriedSurface, Impact, Near, Overlap, Penetration, SignedDistance, Spot};
pub use self::transform::Transform;

/// When the GPU ran one stage of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StageTime {
    /// The stage, such as `skinning`. A stage may run more than once in a frame.
    pub name: &'static str,
    /// Its start on the GPU's own clock, whose zero is arbitrary.
    pub start: Duration,
    /// How long it took.
    pub duration: Duration,
}

/// How late a report came.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Latency {
    /// How many later frames had been recorded when this one was read.
    pub frames: u64,
    /// The time from the end of its recording until it was read.
    pub time: Duration,
}

/// Two triangles that cross: one segment of a curve of crossing. Each array holds `a`'s value, then `b`'s.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crossing {
    /// The actors, which are the same where an actor is tested against itself.
    pub actors: [ActorId; 2],
    /// Indices into each model's [`triangles`](crate::Model::triangles).
    pub triangles: [u32; 2],
    /// The nodes with the most weight at the middle of the segment.
    pub nodes: [usize; 2],
    /// The segment that the triangles share, in world space.
    pub ends: [[f64; 3]; 2],
}

/// Two triangles that touch during a motion. Each array holds `a`'s value, then `b`'s.
#[derive(Clone, Debug, PartialEq)]
pub struct TriangleTouch {
    /// The actors.
    pub actors: [ActorId; 2],
    /// Indices into each model's `Surface::triangles`.
    pub triangles: [u32; 2],
    /// The nodes with the most weight at the point.
    pub nodes: [usize; 2],
    /// How far the motion had gone.
    pub fraction: f64,
    /// In world space.
    pub point: [f64; 3],
}

/// One view of one pair, as the depth test saw it. Each array holds `a`'s image, then `b`'s.
///
/// Images are square, with the top row first. Depths run from 0 (near) to 1 (far).
#[derive(Clone, Debug, PartialEq)]
pub struct DepthImages {
    /// Pixels along a side.
    pub resolution: u32,
    /// The nearest front face at each pixel, or 1 where there is none.
    pub front: [Vec<f32>; 2],
    /// The farthest back face at each pixel, or 0 where there is none.
    pub back: [Vec<f32>; 2],
}

/// An actor as a frame had it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TestedActor {
    pub id: ActorId,
    pub user_data: u64,
    /// In world space.
    pub transform: Transform,
}

/// Everything that one frame's tests found.
///
/// The default stands for no report yet: it has no actors, so every verdict is [`Verdict::Untested`].
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub(crate) frame: u64,
    pub(crate) method: Method,
    pub(crate) latency: Latency,
    /// The serial of the `Actors` that were tested, or 0 for none.
    pub(crate) source: u64,
    /// Sorted.
    pub(crate) actors: Vec<TestedActor>,
    /// The user data of the actors whose collisions have ended, or that were hit in an earlier pose. They may be gone.
    pub(crate) departed: BTreeMap<ActorId, u64>,
    pub(crate) pairs: Vec<Pair>,
    /// Sorted by actor, and then in the order in which they were set.
    pub(crate) part_pairs: Vec<Pair>,
    /// For each set of points, unless it is untested.
    pub(crate) signed_distances: Vec<Option<Vec<SignedDistance>>>,
    pub(crate) events: Vec<Event>,
    pub(crate) probes: Vec<ProbeResult>,
    pub(crate) probe_data: Vec<u64>,
    /// How many probes and sets of points are untested because their poses are not known.
    pub(crate) unanswerable: usize,
    /// Sorted by probe and distance, for the probes that pass through.
    pub(crate) passed: (Vec<usize>, Vec<Hit>),
    pub(crate) stages: Vec<StageTime>,
    pub(crate) crossings: Vec<Crossing>,
    pub(crate) touches: Vec<TriangleTouch>,
    pub(crate) depth_images: Option<DepthImages>,
}

impl Report {
    /// The frame that this report describes. Frames count from 0 as they are recorded.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// The method that tested the frame.
    pub fn method(&self) -> Method {
        self.method
    }

    /// How late the report came.
    pub fn latency(&self) -> Latency {
        self.latency
    }

    /// The answer for two actors, given in either order.
    ///
    /// Actors whose layers keep them from being tested are [`Verdict::Separate`]. An actor's verdict
    /// against itself is [`Verdict::Untested`], unless [`Settings::self_collision`](crate::Settings::self_collision) is on.
    pub fn verdict(&self, a: ActorId, b: ActorId) -> Verdict {
        let was_present = |actor| self.place_of(actor).is_some();
        match self.pair(a, b) {
            Some(pair) => pair.verdict,
            None if a != b && was_present(a) && was_present(b) => Verdict::Separate,
            None => Verdict::Untested,
        }
    }

    /// What [`Actors::set_user_data`](crate::Actors::set_user_data) had given an actor of this frame,
    /// or of one of its events or hits, even if it has been despawned since.
    pub fn user_data(&self, actor: ActorId) -> Option<u64> {
        let in_frame = self
            .place_of(actor)
            .map(|place| self.actors[place].user_data);
        in_frame.or_else(|| self.departed.get(&actor).copied())
    }

    /// Where an actor of this frame stood when it was tested. It is in world space, for an attached actor too.
    pub fn transform(&self, actor: ActorId) -> Option<Transform> {
        Some(self.actors[self.place_of(actor)?].transform)
    }

    fn place_of(&self, actor: ActorId) -> Option<usize> {
        // Until an actor is despawned, the order of the ids is that of the slots.
        let guess = actor.slot as usize;
        match self.actors.get(guess) {
            Some(one) if one.id == actor => Some(guess),
            _ => self.actors.binary_search_by_key(&actor, |one| one.id).ok(),
        }
    }

    /// The test of two actors, given in either order, if their boxes overlapped.
    pub fn pair(&self, a: ActorId, b: ActorId) -> Option<&Pair> {
        let key = (a.min(b), a.max(b));
        let found = self
            .pairs
            .binary_search_by_key(&key, |pair| (pair.a, pair.b));
        found.ok().map(|index| &self.pairs[index])
    }

    /// Every pair whose boxes overlapped, sorted by `a` and then `b`.
    pub fn pairs(&self) -> &[Pair] {
        &self.pairs
    }

    /// The pairs that collide, sorted by `a` and then `b`.
    pub fn collisions(&self) -> impl Iterator<Item = &Pair> {
        let collides = |pair: &&Pair| pair.verdict == Verdict::Colliding;
        self.pairs.iter().filter(collides)
    }

    /// The test of each of an actor's [pairs of parts](crate::Actors::set_part_pairs), in their order.
    /// In each, `a` stands for the first part and `b` for the second.
    pub fn part_pairs(&self, actor: ActorId) -> &[Pair] {
        let first = self.part_pairs.partition_point(|pair| pair.a < actor);
        let end = self.part_pairs.partition_point(|pair| pair.a <= actor);
        &self.part_pairs[first..end]
    }

    /// The answer for each point of a set, by the index that [`ask_signed_distances`](crate::Actors::ask_signed_distances)
    /// gave. There is none if the set is untested, as [a probe](ProbeResult::Untested) may be.
    pub fn signed_distances(&self, set: usize) -> Option<&[SignedDistance]> {
        self.signed_distances.get(set)?.as_deref()
    }

    /// Every two triangles that cross, sorted by actors and triangles, if
    /// [`Settings::crossings`](crate::Settings::crossings) was on. Their segments join up into the curves
    /// in which the surfaces cross.
    pub fn crossings(&self) -> &[Crossing] {
        &self.crossings
    }

    /// What changed since the last report: each `Ended`, then each `Began`, sorted by pair.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The answer for each of the frame's probes, in the order of casting.
    pub fn probes(&self) -> &[ProbeResult] {
        &self.probes
    }

    /// The number that a probe of this frame [was given](crate::Probe::with_user_data).
    pub fn probe_user_data(&self, probe: usize) -> Option<u64> {
        self.probe_data.get(probe).copied()
    }

    /// A probe's first touch of each actor on its way, nearest first, if it was cast
    /// [`through`](crate::Probe::through) them. An untested probe has none.
    pub fn hits_along(&self, probe: usize) -> &[Hit] {
        let (probes, hits) = &self.passed;
        let [first, end] = [false, true].map(|with_own| {
            probes.partition_point(|&one| one < probe || (with_own && one == probe))
        });
        &hits[first..end]
    }

    /// Whether every pair, probe and point has an answer. Any list that was full grows for later frames.
    pub fn is_complete(&self) -> bool {
        self.unanswerable == 0 && !self.has_overflowed()
    }

    /// Whether a GPU list was full, so that another try may answer more.
    pub(crate) fn has_overflowed(&self) -> bool {
        let is_untested = |pair: &Pair| pair.verdict == Verdict::Untested;
        let probes = (self.probes.iter()).filter(|probe| matches!(probe, ProbeResult::Untested));
        let point_sets = self.signed_distances.iter().filter(|set| set.is_none());
        self.pairs.iter().chain(&self.part_pairs).any(is_untested)
            || probes.count() + point_sets.count() > self.unanswerable
    }

    /// The GPU's time for each stage, in order, if [`Settings::timestamps`](crate::Settings::timestamps) was on.
    pub fn stages(&self) -> &[StageTime] {
        &self.stages
    }
}

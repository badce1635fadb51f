//! Finds the actors whose boxes meet each other or a probe, with an R-tree that is built each frame.

use glam::{DVec3, Vec3};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree, RTreeObject, SelectionFunction};

use super::actor::Actor;
use super::probe::Probe;
use crate::error::Result;
use crate::limits;

/// An actor's box in world space, with the actor's index.
type Entry = GeomWithData<Rectangle<[f64; 3]>, usize>;

pub(super) struct BroadPhase<'a> {
    actors: &'a [&'a Actor],
    tree: RTree<Entry>,
}

/// The part of a probe's path that runs near one actor.
pub(crate) struct NearProbe {
    pub probe: usize,
    pub actor: usize,
    /// How far along the probe this part starts.
    pub start: f64,
    /// Where it starts, relative to the actor. A far-off start would not fit an f32.
    pub origin: Vec3,
    pub direction: Vec3,
    pub length: f32,
    pub radius: f32,
}

impl<'a> BroadPhase<'a> {
    /// Every box is widened by `margin`.
    pub(super) fn new(actors: &'a [&'a Actor], margin: f64) -> Self {
        let entries = actors.iter().enumerate().filter_map(|(index, actor)| {
            let [min, max] = actor.world_bounds()?;
            Some(Entry::new(
                Rectangle::from_corners((min - margin).into(), (max + margin).into()),
                index,
            ))
        });
        Self {
            actors,
            tree: RTree::bulk_load(entries.collect()),
        }
    }

    /// The pairs whose boxes overlap and whose layers meet, sorted.
    pub(super) fn pairs(&self) -> Result<Vec<(usize, usize)>> {
        let mut pairs = Vec::new();
        for entry in &self.tree {
            let a = entry.data;
            let near = self
                .tree
                .locate_in_envelope_intersecting(&entry.envelope())
                .map(|other| other.data);
            pairs.extend(
                near.filter(|&b| a < b && self.actors[a].layers.meets(self.actors[b].layers))
                    .map(|b| (a, b)),
            );
            limits::check(
                "pairs of actors whose boxes overlap",
                pairs.len(),
                limits::PAIRS,
            )?;
        }
        pairs.sort_unstable();
        Ok(pairs)
    }

    /// Where each probe passes through each actor's box, in the order of the probes.
    pub(super) fn near_probes(&self, probes: &[Probe]) -> Result<Vec<NearProbe>> {
        let mut near = Vec::new();
        for (index, probe) in probes.iter().enumerate() {
            let path = Path::of(probe);
            for entry in self.tree.locate_with_selection_function(path) {
                let actor = self.actors[entry.data];
                let span = path
                    .span_in(&entry.envelope())
                    .filter(|_| probe.mask & actor.layers.layers != 0);
                near.extend(span.map(|(start, end)| NearProbe {
                    probe: index,
                    actor: entry.data,
                    start,
                    origin: ((path.from - actor.position) + path.direction * start).as_vec3(),
                    direction: path.direction.as_vec3(),
                    length: (end - start) as f32,
                    radius: probe.radius,
                }));
            }
            limits::check(
                "meetings of a probe and an actor's box",
                near.len(),
                limits::PROBE_MEETINGS,
            )?;
        }
        Ok(near)
    }
}

#[derive(Clone, Copy)]
struct Path {
    from: DVec3,
    direction: DVec3,
    length: f64,
    radius: f64,
}

impl Path {
    fn of(probe: &Probe) -> Self {
        let (from, to) = (DVec3::from(probe.from), DVec3::from(probe.to));
        let direction = (to - from).normalize_or(DVec3::X);
        Self {
            from,
            direction,
            length: from.distance(to),
            radius: probe.radius.into(),
        }
    }

    /// The distances at which the sphere enters and leaves a box, if it meets it.
    fn span_in(&self, envelope: &AABB<[f64; 3]>) -> Option<(f64, f64)> {
        let (min, max) = (DVec3::from(envelope.lower()), DVec3::from(envelope.upper()));
        // With a margin, a clipped path starts clear of the surface and ends past it.
        let margin = self.radius + 1e-3 * (self.radius + min.distance(max));
        let (low, high) = (min - margin - self.from, max + margin - self.from);
        let (mut start, mut end) = (0.0_f64, self.length);
        for axis in 0..3 {
            let speed = self.direction[axis];
            if speed != 0.0 {
                let (to_low, to_high) = (low[axis] / speed, high[axis] / speed);
                start = start.max(to_low.min(to_high));
                end = end.min(to_low.max(to_high));
            } else if low[axis] > 0.0 || high[axis] < 0.0 {
                return None;
            }
        }
        (start <= end).then_some((start, end))
    }
}

impl SelectionFunction<Entry> for Path {
    fn should_unpack_parent(&self, envelope: &AABB<[f64; 3]>) -> bool {
        envelope.lower()[0] <= envelope.upper()[0] && self.span_in(envelope).is_some()
    }
}

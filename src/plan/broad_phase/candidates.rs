//! Finds the actors whose boxes meet each other or a probe.

use glam::{DVec3, Vec3};

use super::aabb_tree::{AabbTree, Volume};
use crate::error::Result;
use crate::limits;
use crate::plan::actor::state::Actor;
use crate::plan::probe::Probe;

pub(crate) struct BroadPhase<'a> {
    actors: &'a [&'a Actor],
    tree: AabbTree,
}

/// The part of a probe's path that runs near one actor.
#[derive(Clone, Copy)]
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
    pub half_axis: Vec3,
    pub passes_through: bool,
}

impl<'a> BroadPhase<'a> {
    /// `corners_of` gives the box in which an actor, by its index, may matter to another.
    pub(crate) fn new(
        actors: &'a [&'a Actor],
        corners_of: impl Fn(usize) -> Option<[DVec3; 2]>,
    ) -> Self {
        let entries = actors.iter().enumerate().filter_map(|(index, actor)| {
            let [min, max] = corners_of(index)?;
            let layers = actor.layers;
            Some((index, Volume { min, max, layers }))
        });
        Self {
            actors,
            tree: AabbTree::new(&Vec::from_iter(entries)),
        }
    }

    /// The pairs whose boxes overlap and whose layers meet, sorted.
    pub(crate) fn pairs(&self, with_riders: bool) -> Result<Vec<(usize, usize)>> {
        let mut pairs = Vec::new();
        self.tree.visit_pairs(&mut |a, b| {
            if !self.actors[a].spares(self.actors[b], with_riders) {
                pairs.push((a.min(b), a.max(b)));
            }
            let what = "pairs of actors whose boxes overlap";
            limits::check(what, pairs.len(), limits::PAIRS)
        })?;
        // One number sorts faster than two.
        pairs.sort_unstable_by_key(|&(a, b)| (a as u64) << 32 | b as u64);
        Ok(pairs)
    }

    /// Where each probe passes through each actor's box, in the order of the probes.
    pub(crate) fn near_probes(&self, probes: &[Probe]) -> Result<Vec<NearProbe>> {
        let mut near = Vec::new();
        for (index, probe) in probes.iter().enumerate() {
            let path = ProbeSegment::of(probe);
            let span_in = |volume: &Volume| {
                (probe.mask & volume.layers.layers != 0).then(|| path.span_in(volume))?
            };
            self.tree.visit_where(&span_in, &mut |actor, (start, end)| {
                let from = path.from - self.actors[actor].position;
                near.push(NearProbe {
                    probe: index,
                    actor,
                    start,
                    origin: (from + path.direction * start).as_vec3(),
                    direction: path.direction.as_vec3(),
                    length: (end - start) as f32,
                    radius: probe.radius,
                    half_axis: probe.half_axis.into(),
                    passes_through: probe.passes_through,
                });
            });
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
struct ProbeSegment {
    from: DVec3,
    direction: DVec3,
    length: f64,
    radius: f64,
}

impl ProbeSegment {
    fn of(probe: &Probe) -> Self {
        let (from, to) = (DVec3::from(probe.from), DVec3::from(probe.to));
        let direction = (to - from).normalize_or(DVec3::X);
        Self {
            from,
            direction,
            length: from.distance(to),
            radius: f64::from(probe.radius + Vec3::from(probe.half_axis).length()),
        }
    }

    /// The distances at which the sphere enters and leaves a box, if it meets it.
    fn span_in(&self, &Volume { min, max, .. }: &Volume) -> Option<(f64, f64)> {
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

//! Finds the actors whose boxes meet each other or a probe.

use glam::{DVec3, Vec3};

use super::aabb_tree::{AabbTree, Volume};
use crate::error::Result;
use crate::limits;
use crate::plan::actor::state::Actor;
use crate::plan::probe::Probe;

pub(crate) struct BroadPhase<'a> {
    pub actors: &'a [&'a Actor],
    tree: AabbTree,
}

/// The part of a probe's path that runs near one actor.
#[derive(Clone, Copy, Debug)]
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

    /// Visits where a probe, which has this index, passes through each actor's box.
    pub(crate) fn visit_near(&self, index: usize, probe: &Probe, mut visit: impl FnMut(NearProbe)) {
        let path = ProbeSegment::of(probe);
        let span_in = |volume: &Volume| {
            (probe.mask & volume.layers.layers != 0)
                .then(|| path.span_in([volume.min, volume.max]))?
        };
        self.tree.visit_where(&span_in, &mut |actor, span| {
            let near = path.part(index, probe, self.actors[actor], span);
            visit(NearProbe { actor, ..near });
        });
    }
}

impl NearProbe {
    /// Where a probe passes through one posed actor's box, if it does. The actor's index is left at 0.
    pub(crate) fn of(index: usize, probe: &Probe, actor: &Actor) -> Option<Self> {
        let path = ProbeSegment::of(probe);
        Some(path.part(index, probe, actor, path.span_in(actor.world_bounds()?)?))
    }
}

pub(crate) fn comes_near(probe: &Probe, corners: [DVec3; 2]) -> bool {
    ProbeSegment::of(probe).span_in(corners).is_some()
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

    fn part(&self, index: usize, probe: &Probe, actor: &Actor, span: (f64, f64)) -> NearProbe {
        let (start, end) = span;
        NearProbe {
            probe: index,
            actor: 0,
            start,
            origin: (self.from - actor.position + self.direction * start).as_vec3(),
            direction: self.direction.as_vec3(),
            length: (end - start) as f32,
            radius: probe.radius,
            half_axis: probe.half_axis.into(),
            passes_through: probe.passes_through,
        }
    }

    /// The distances at which the sphere enters and leaves a box, if it meets it.
    fn span_in(&self, [min, max]: [DVec3; 2]) -> Option<(f64, f64)> {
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

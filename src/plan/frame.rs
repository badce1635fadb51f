//! Poses the actors, and chooses the pairs and probes that a frame will test.

use std::borrow::Cow;
use std::ops::Range;

use rayon::prelude::*;

use super::actor::measures::Measures;
use super::actor::pose_all::{ACTORS_PER_CHUNK, pose_all};
use super::actor::posed_joints::PosedJoints;
use super::actor::precision::Precision;
use super::actor::registry::Actors;
use super::actor::state::Actor;
use super::broad_phase::candidates::{BroadPhase, NearProbe};
use super::foreknown::Foreknown;
use super::motion::path::Path;
use super::motion::substeps::Motions;
use super::parts::{PlannedPartPair, PlannedParts};
use super::points::PlannedPoints;
use super::queries::pending::Target;
use crate::error::Result;
use crate::limits;
use crate::report::{ActorId, ProbeResult, Report};

/// A sweep may take a pass for a touch by five times this share of the precision: each actor's deviation
/// counts twice, and then the sweep stops this far short.
pub(crate) const SWEEP_SHARE: f32 = 0.5;

/// Pairs to test besides those whose boxes overlap.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ExtraPairs {
    pub each_with_itself: bool,
    /// Attached actors with their carriers.
    pub riders: bool,
    pub watched: Option<(ActorId, ActorId)>,
    pub all: bool,
}

/// Two indices into [`FramePlan::actors`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PlannedPair {
    pub a: usize,
    pub b: usize,
    /// It is watched, but cannot collide.
    pub boxes_are_apart: bool,
}

#[derive(Default)]
pub(crate) struct FramePlan<'a> {
    /// Every actor, and then the stand-ins of probes and points. They are sorted by id.
    pub actors: Vec<&'a Actor>,
    /// The pairs of actors, sorted, and then one for each pair of `parts`.
    pub pairs: Vec<PlannedPair>,
    pub parts: PlannedParts<'a>,
    /// An index into `pairs`.
    pub watched: Option<usize>,
    pub near_probes: Vec<NearProbe>,
    pub probe_count: usize,
    pub point_sets: Vec<PlannedPoints>,
    /// One more than the highest slot of any actor.
    pub slot_count: usize,
    pub motions: Motions,
    /// The pairs of which anything is asked, by their index.
    pub measured: Vec<(usize, Measures)>,
    /// Of sweeps and depths. It is 0 in a frame that has neither.
    pub precision: Precision,
    pub foreknown: Foreknown,
}

impl<'a> FramePlan<'a> {
    /// `precision` is that of [`Settings`](crate::Settings).
    pub(crate) fn new(scene: &'a mut Actors, extra: ExtraPairs, precision: f32) -> Result<Self> {
        pose_all(scene)?;
        scene.recall_moments();
        let scene = &*scene;
        let mut actors: Vec<&Actor> = scene.iter().collect();
        actors.sort_unstable_by_key(|actor| actor.id);
        let (present, foreknown) = (actors.len(), Foreknown::new(scene, &actors));
        actors.extend(scene.one_off.stand_ins().map(|one| &one.actor));

        let needs_precision = actors
            .iter()
            .any(|actor| actor.start.is_some() || actor.measures.depth);
        let precision = if needs_precision {
            Precision::new(precision, scene)
        } else {
            Precision::default()
        };
        let slop = SWEEP_SHARE * precision.finest;
        let mut motions = Motions::new(trace_all(scene, &actors, precision)?);
        let broad_phase = BroadPhase::new(&actors[..present], |index| {
            let actor = actors[index];
            let (corners, margin) = match motions.path(index) {
                Some(path) => (path.corners(&actor.posed_joints), slop),
                None => (actor.world_bounds(), 0.0),
            };
            let margin = f64::from(if extra.all {
                f32::MAX
            } else {
                margin.max(actor.measures.within)
            });
            corners.map(|[min, max]| [min - margin, max + margin])
        });
        let pair = |(a, b)| PlannedPair {
            a,
            b,
            boxes_are_apart: false,
        };
        let mut pairs: Vec<_> = broad_phase
            .pairs(extra.riders)?
            .into_iter()
            .map(pair)
            .collect();
        let near_probes = scene.one_off.near_probes(&broad_phase)?;

        let shows = |index: &usize| !actors[*index].posed_joints.bounds.is_empty();
        if extra.each_with_itself {
            pairs.extend((0..present).filter(shows).map(|index| pair((index, index))));
            pairs.sort_unstable();
        }
        let index_of = |id| {
            actors
                .binary_search_by_key(&id, |actor| actor.id)
                .ok()
                .filter(shows)
        };
        let watched = extra
            .watched
            .and_then(|(one, other)| index_of(one.min(other)).zip(index_of(one.max(other))));
        let watched = watched.filter(|(a, b)| a != b).map(|(a, b)| {
            pairs.binary_search(&pair((a, b))).unwrap_or_else(|place| {
                pairs.insert(
                    place,
                    PlannedPair {
                        a,
                        b,
                        boxes_are_apart: true,
                    },
                );
                place
            })
        });
        if !motions.paths.is_empty() {
            motions.cut(
                &actors,
                pairs.iter().map(|pair| [pair.a, pair.b]).enumerate(),
                slop,
            )?;
        }
        let point_sets = Vec::from_iter(scene.one_off.point_sets.iter().map(|set| PlannedPoints {
            actor: (set.target.filter(|_| !set.points.is_empty())).and_then(
                |target| match target {
                    Target::Present(actor) => index_of(actor),
                    Target::StandIn(index) => Some(present + index).filter(shows),
                },
            ),
            points: set.points.clone(),
        }));
        let plan = Self {
            motions,
            precision,
            actors,
            pairs,
            watched,
            near_probes,
            probe_count: scene.one_off.probes.len(),
            point_sets,
            slot_count: scene.slots.len(),
            foreknown,
            ..Self::default()
        };
        plan.with_parts_and_measures()
    }

    /// Completes a plan that has its pairs of actors, with what those actors ask.
    pub(super) fn with_parts_and_measures(mut self) -> Result<Self> {
        let (actors, pairs) = (&self.actors, &mut self.pairs);
        self.parts = PlannedParts::new(actors);
        let of_actors = pairs
            .iter()
            .map(|pair| asked_of(actors[pair.a], actors[pair.b]));
        // A part has no inside, and so no volume.
        let of_parts = (self.parts.pairs.iter()).map(|pair| {
            actors[pair.actor]
                .measures
                .with_volume(false)
                .with_gradients(false)
        });
        self.measured = of_actors
            .chain(of_parts)
            .enumerate()
            .filter(|(_, asked)| asked.asks_anything())
            .collect();
        let with_gradients = self.measured.iter().filter(|(_, asked)| asked.gradients);
        let vertices = with_gradients.map(|&(pair, _)| {
            let [a, b] =
                [pairs[pair].a, pairs[pair].b].map(|actor| actors[actor].model.vertex_count());
            a.max(b)
        });
        limits::check(
            "vertices that get gradients in a frame",
            vertices.sum(),
            limits::GRADIENTS,
        )?;
        pairs.extend(self.parts.pairs.iter().map(|one| PlannedPair {
            a: one.actor,
            b: one.actor,
            boxes_are_apart: false,
        }));
        if !self.parts.pairs.is_empty() {
            limits::check("pairs of actors and of parts", pairs.len(), limits::PAIRS)?;
        }
        Ok(self)
    }

    /// Whether no pair, probe or point is left for the GPU.
    pub(crate) fn is_answered(&self) -> bool {
        self.pairs.is_empty() && self.near_probes.is_empty() && self.point_sets.is_empty()
    }

    /// Its report, if it [is answered](Self::is_answered): all actors are apart, and all probes miss.
    pub(crate) fn blank_report(self) -> Report {
        self.foreknown.complete(Report {
            probes: vec![ProbeResult::Miss; self.probe_count],
            ..Report::default()
        })
    }

    /// From the coordinates of a pair's `b` to those of its `a`.
    pub(crate) fn offset_of(&self, pair: usize) -> glam::Vec3 {
        let [a, b] = self.actors_of(pair);
        (b.position - a.position).as_vec3()
    }

    /// The measured pairs among some.
    pub(crate) fn measured_in(&self, pairs: &Range<usize>) -> &[(usize, Measures)] {
        let [first, end] = [pairs.start, pairs.end]
            .map(|pair| self.measured.partition_point(|&(one, _)| one < pair));
        &self.measured[first..end]
    }

    /// The index of the first pair that is of parts.
    pub(crate) fn first_part_pair(&self) -> usize {
        self.pairs.len() - self.parts.pairs.len()
    }

    pub(crate) fn part_pair(&self, pair: usize) -> Option<&PlannedPartPair> {
        self.parts
            .pairs
            .get(pair.checked_sub(self.first_part_pair())?)
    }

    /// The first snapshots are poses: the actors now, and then at moments of their motions. The parts follow.
    pub(crate) fn pose_count(&self) -> usize {
        self.actors.len() + self.motions.in_between.len()
    }

    pub(crate) fn snapshot_count(&self) -> usize {
        self.pose_count() + self.parts.parts.len()
    }

    /// A pair's snapshots, `a` and then `b`.
    pub(crate) fn snapshots_of(&self, pair: usize) -> [usize; 2] {
        match self.part_pair(pair) {
            Some(one) => one.parts.map(|part| self.pose_count() + part),
            None => [self.pairs[pair].a, self.pairs[pair].b],
        }
    }

    /// A snapshot's index into `actors`.
    pub(crate) fn actor_index(&self, snapshot: usize) -> usize {
        match [self.actors.len(), self.pose_count()].map(|first| snapshot.checked_sub(first)) {
            [_, Some(part)] => self.parts.parts[part].0,
            [Some(moment), _] => self.motions.in_between[moment].0,
            _ => snapshot,
        }
    }

    pub(crate) fn posed_joints_of(&self, snapshot: usize) -> Cow<'_, PosedJoints> {
        match snapshot.checked_sub(self.actors.len()) {
            None => Cow::Borrowed(&self.actors[snapshot].posed_joints),
            Some(place) => {
                let (index, fraction) = self.motions.in_between[place];
                self.motions
                    .posed_joints_at(index, self.actors[index], fraction)
            }
        }
    }

    /// A pair's actors, `a` and then `b`.
    pub(crate) fn actors_of(&self, pair: usize) -> [&'a Actor; 2] {
        [
            self.actors[self.pairs[pair].a],
            self.actors[self.pairs[pair].b],
        ]
    }
}

/// What two actors ask of each other.
fn asked_of(a: &Actor, b: &Actor) -> Measures {
    let others = |other: &Actor| if a.id == b.id { 0 } else { other.layers.layers };
    a.measures.of(others(b)).union(b.measures.of(others(a)))
}

/// Each actor's path, or nothing if none moves.
fn trace_all(scene: &Actors, actors: &[&Actor], precision: Precision) -> Result<Vec<Option<Path>>> {
    if actors.iter().all(|actor| actor.start.is_none()) {
        return Ok(Vec::new());
    }
    let trace = |actor: &&Actor| {
        scene
            .moves(actor)
            .then(|| Path::of(scene, actor, SWEEP_SHARE * precision.of(actor)))
            .transpose()
    };
    // A path costs about as much as ten poses.
    actors
        .par_iter()
        .with_min_len(ACTORS_PER_CHUNK / 10)
        .map(trace)
        .collect()
}

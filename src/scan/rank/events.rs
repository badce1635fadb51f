//! Groups clashes into events: a sword through a helmet, and through the head in it, is one thing to fix.
//!
//! Two clashes are linked if they are about the same parts and, in some frame, their curves lie
//! near each other. The most severe clash leads an event, and gathers those that are linked to it,
//! by a flood fill that stops at clashes of other parts or another time.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use crate::scan::filter::CrossingFilter;
use crate::scan::filter::subject::Subject;
use crate::scan::options::Distance;
use crate::scan::track::runs::Run;
use crate::scan::track::takes::Take;

/// Curves that are nearer than this are in one place.
const NEARBY: Distance = Distance::ShareOfHeight(0.04);
/// The same parts that clash again within this many seconds have only flickered.
const FLICKER: f64 = 0.5;

/// A run's subject and first frame.
type RunKey = (Subject, u32);

/// The runs of one take that have been in one place at one time.
#[derive(Default)]
pub struct EventLinks(BTreeSet<[RunKey; 2]>);

/// What grouping needs to know of a run.
pub struct RankedRun<'a> {
    pub subject: Subject,
    pub run: &'a Run,
    pub severity: f64,
    pub at_rest: bool,
}

impl EventLinks {
    /// Takes what a frame found. `open` are the runs that had lasted until the frame before.
    pub fn add(
        &mut self,
        found: &BTreeMap<Subject, Run>,
        open: &BTreeMap<Subject, Run>,
        filter: &CrossingFilter,
    ) {
        let mut by_actor = BTreeMap::<_, Vec<_>>::new();
        for (&subject, run) in found {
            let first_frame = *open.get(&subject).unwrap_or(run).frames.start();
            let ends = run.longest.curve.iter().flat_map(|crossing| crossing.ends);
            let [min, max] = ends
                .fold([DVec3::INFINITY, DVec3::NEG_INFINITY], |[min, max], end| {
                    [min.min(end.into()), max.max(end.into())]
                });
            let reaches = subject
                .actors
                .map(|actor| filter.in_scene_units(actor, NEARBY));
            for actor in BTreeSet::from(subject.actors) {
                let place = (min, max, reaches[0].min(reaches[1]));
                (by_actor.entry(actor).or_default()).push(((subject, first_frame), place));
            }
        }
        for runs in by_actor.values() {
            for (index, &(key, (min, max, reach))) in runs.iter().enumerate() {
                for &(other, (other_min, other_max, _)) in &runs[..index] {
                    let gap = (min - other_max).max(other_min - max).max(DVec3::ZERO);
                    // All that one actor has under the floor at one time is mended together.
                    let is_near = key.0.is_floor || gap.length() <= reach;
                    if is_near && are_related(key.0, other.0, filter) {
                        self.0.insert([other, key]);
                    }
                }
            }
        }
    }

    /// For each run of a take, the index of the run that leads its event.
    pub fn leaders(&self, runs: &[RankedRun], take: &Take, filter: &CrossingFilter) -> Vec<usize> {
        let keys = (runs.iter()).map(|one| (one.subject, *one.run.frames.start()));
        let index_of = BTreeMap::from_iter(keys.zip(0..));
        let in_place = (self.0.iter())
            .filter_map(|[one, other]| Some([*index_of.get(one)?, *index_of.get(other)?]));
        let fps = take.fps();
        let by_subject = Vec::from_iter(index_of.values().copied());
        let mut flickers = Vec::new();
        for own in
            by_subject.chunk_by(|&one: &usize, &next| runs[one].subject == runs[next].subject)
        {
            let frames = |index: usize| &runs[index].run.frames;
            for (&one, &next) in own.iter().zip(own.iter().cycle().skip(1)) {
                // A clip that ends in the clash that it starts in is likely to loop.
                let wraps = *frames(one).end() + 1 == take.frames && *frames(next).start() == 0;
                let gap = frames(next).start().checked_sub(*frames(one).end());
                if wraps || gap.is_some_and(|gap| f64::from(gap) <= FLICKER * fps) {
                    flickers.push([one, next]);
                }
            }
        }
        let mut linked = vec![Vec::new(); runs.len()];
        for [one, other] in in_place.chain(flickers) {
            if runs[one].at_rest == runs[other].at_rest {
                linked[one].push(other);
                linked[other].push(one);
            }
        }

        let mut order = Vec::from_iter(0..runs.len());
        let weight = |index: usize| [runs[index].severity, runs[index].run.size];
        order.sort_by(|&one, &other| {
            (weight(other).partial_cmp(&weight(one))).unwrap_or(std::cmp::Ordering::Equal)
        });
        let mut leaders = vec![None; runs.len()];
        for leader in order {
            let mut waiting = vec![leader];
            while let Some(run) = waiting.pop() {
                // Links alone would chain a whole clip together through its longest clashes.
                if leaders[run].is_none() && belongs(&runs[run], &runs[leader], fps, filter) {
                    leaders[run] = Some(leader);
                    waiting.extend(&linked[run]);
                }
            }
        }
        leaders.into_iter().flatten().collect()
    }
}

/// Whether a run is about a leader's parts, at about its time.
fn belongs(one: &RankedRun, leader: &RankedRun, fps: f64, filter: &CrossingFilter) -> bool {
    let [own, leading] = [one, leader].map(|candidate| &candidate.run.frames);
    let gap = (*own.start().max(leading.start())).saturating_sub(*own.end().min(leading.end()));
    one.subject == leader.subject
        || (f64::from(gap) <= FLICKER * fps && are_related(one.subject, leader.subject, filter))
}

/// Whether each side of one subject is the same as a side of the other, or its neighbour.
/// Whole actors need only share one, since a helmet may be an actor of its own, and sunk parts their actor.
fn are_related(one: Subject, other: Subject, filter: &CrossingFilter) -> bool {
    let are_neighbours = |one: usize, other: usize, actor| {
        (filter.parts(actor)).are_neighbours([one.min(other), one.max(other)])
    };
    match (one.parts, other.parts) {
        (None, None) => (one.actors.iter()).any(|actor| other.actors.contains(actor)),
        _ if one.actors != other.actors || one.is_floor != other.is_floor => false,
        (Some([a, b]), Some([c, d])) if !one.is_floor => {
            [[c, d], [d, c]].into_iter().any(|[c, d]| {
                are_neighbours(a, c, one.actors[0]) && are_neighbours(b, d, one.actors[0])
            })
        }
        _ => true,
    }
}

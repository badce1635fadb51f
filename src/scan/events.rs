//! Groups clashes into events: a sword through a helmet, and through the head in it, is one thing to fix.
//!
//! Two clashes are linked if they are about the same parts and, in some frame, their curves lie
//! near each other. The most severe clash leads an event, and gathers those that are linked to it.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use super::options::Distance;
use super::runs::{Run, Subject};
use super::sieve::Sieve;

/// Curves that are nearer than this are in one place.
const NEARBY: Distance = Distance::ShareOfHeight(0.04);
/// The same parts that clash again within this many seconds have only flickered.
const FLICKER: f64 = 0.25;

/// A run's subject and first frame.
type RunKey = (Subject, u32);

/// One side of a subject: an actor with its part, if it has one, or else the floor.
type Side = Option<(usize, Option<usize>)>;

/// The runs of one take that have been in one place at one time.
#[derive(Default)]
pub struct Links(BTreeSet<[RunKey; 2]>);

/// What grouping needs to know of a run.
pub struct Candidate<'a> {
    pub subject: Subject,
    pub run: &'a Run,
    pub severity: f64,
    pub at_rest: bool,
}

impl Links {
    /// Takes what a frame found. `open` are the runs that had lasted until the frame before.
    pub fn add(
        &mut self,
        found: &BTreeMap<Subject, Run>,
        open: &BTreeMap<Subject, Run>,
        sieve: &Sieve,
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
                .map(|actor| sieve.in_scene_units(actor, NEARBY));
            for actor in BTreeSet::from(subject.actors) {
                let place = (min, max, reaches[0].min(reaches[1]));
                (by_actor.entry(actor).or_default()).push(((subject, first_frame), place));
            }
        }
        for runs in by_actor.values() {
            for (index, &(key, (min, max, reach))) in runs.iter().enumerate() {
                for &(other, (other_min, other_max, _)) in &runs[..index] {
                    let gap = (min - other_max).max(other_min - max).max(DVec3::ZERO);
                    if gap.length() <= reach && are_related(key.0, other.0, sieve) {
                        self.0.insert([other, key]);
                    }
                }
            }
        }
    }

    /// For each run of a take, the index of the run that leads its event.
    pub fn leaders(&self, runs: &[Candidate], fps: f64, sieve: &Sieve) -> Vec<usize> {
        let keys = (runs.iter()).map(|one| (one.subject, *one.run.frames.start()));
        let index_of = BTreeMap::from_iter(keys.zip(0..));
        let in_place = (self.0.iter())
            .filter_map(|[one, other]| Some([*index_of.get(one)?, *index_of.get(other)?]));
        let in_turn = index_of.values().zip(index_of.values().skip(1));
        let flickers = in_turn
            .map(|(&one, &next)| [one, next])
            .filter(|pair: &[usize; 2]| {
                let [one, next] = pair.map(|index| &runs[index]);
                let gap = f64::from(*next.run.frames.start()) - f64::from(*one.run.frames.end());
                one.subject == next.subject && gap <= FLICKER * fps
            });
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
                if leaders[run].is_none() && belongs(&runs[run], &runs[leader], fps, sieve) {
                    leaders[run] = Some(leader);
                    waiting.extend(&linked[run]);
                }
            }
        }
        leaders.into_iter().flatten().collect()
    }
}

/// Whether a run is about a leader's parts, at about its time.
fn belongs(one: &Candidate, leader: &Candidate, fps: f64, sieve: &Sieve) -> bool {
    let [own, leading] = [one, leader].map(|candidate| &candidate.run.frames);
    let gap = (*own.start().max(leading.start())).saturating_sub(*own.end().min(leading.end()));
    one.subject == leader.subject
        || (f64::from(gap) <= FLICKER * fps && are_related(one.subject, leader.subject, sieve))
}

/// Whether two subjects share a side, or have neighbouring parts on both sides.
fn are_related(one: Subject, other: Subject, sieve: &Sieve) -> bool {
    let are_neighbours = |one: Side, other: Side| match (one, other) {
        (Some((actor, Some(part))), Some((same, Some(other)))) if actor == same => {
            (sieve.parts(actor)).are_neighbours([part.min(other), part.max(other)])
        }
        _ => false,
    };
    let ([a, b], [c, d]) = (sides(one), sides(other));
    one.is_floor == other.is_floor
        && [[c, d], [d, c]]
            .into_iter()
            .any(|[c, d]| a == c || b == d || (are_neighbours(a, c) && are_neighbours(b, d)))
}

fn sides(subject: Subject) -> [Side; 2] {
    let side = |side: usize| (subject.actors[side], subject.parts.map(|parts| parts[side]));
    [Some(side(0)), (!subject.is_floor).then(|| side(1))]
}

//! Groups clashes into events: a sword through a helmet, and through the head in it, is one thing to fix.
//!
//! The clashes of the same parts are one *fault*, in whichever clip and on whichever side of the body. Two clashes are
//! *linked* if their parts are related and, in some frame, their curves lie near each other. A fault joins a more
//! severe event if its worst clash is linked to that. So an event hides nothing that is worse elsewhere, and it holds
//! all that a baseline accepts along with it.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use crate::scan::filter::CrossingFilter;
use crate::scan::filter::subject::Subject;
use crate::scan::findings::rows::by_rank;
use crate::scan::findings::{Clash, Kind};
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

    /// The links between the runs of a take, as pairs of their indices.
    pub fn between(&self, runs: &[(Subject, Run)], take: &Take) -> Vec<[usize; 2]> {
        let keys = (runs.iter()).map(|(subject, run)| (*subject, *run.frames.start()));
        let index_of = BTreeMap::from_iter(keys.zip(0..));
        let in_place = (self.0.iter())
            .filter_map(|[one, other]| Some([*index_of.get(one)?, *index_of.get(other)?]));
        let by_subject = Vec::from_iter(index_of.values().copied());
        let flickers = by_subject.array_windows().copied().filter(|&[one, next]| {
            let [(subject, before), (same, after)] = [one, next].map(|index: usize| &runs[index]);
            subject == same
                && f64::from(after.frames.start() - before.frames.end()) <= FLICKER * take.fps()
        });
        in_place.chain(flickers).collect()
    }
}

/// Gives each ranked clash the number of its event, from 1 in the order of their rows. `links` are pairs of indices.
pub fn number_events(clashes: &mut [Clash], links: &[[usize; 2]], filter: &CrossingFilter) {
    let mut linked = vec![Vec::new(); clashes.len()];
    for &[one, other] in links {
        linked[one].push(other);
        linked[other].push(one);
    }
    let mut order = Vec::from_iter((0..clashes.len()).filter(|&one| clashes[one].kind.is_some()));
    order.sort_by(|&one, &other| by_rank(&clashes[one], &clashes[other]));
    let (mut events, mut leads) = (BTreeMap::new(), Vec::<usize>::new());
    for index in order {
        let (clash, fault) = (&clashes[index], fault_of(&clashes[index], filter));
        let may_join = |&event: &u32| {
            let lead = &clashes[leads[event as usize - 1]];
            // Links alone would chain a whole clip together through its longest clashes.
            let subjects = [lead.subject(), mirrored(lead, filter)];
            cure_of(lead) == cure_of(clash)
                && (subjects.iter()).any(|&one| are_related(clash.subject(), one, filter))
        };
        let around = linked[index]
            .iter()
            .filter_map(|&other| clashes[other].event);
        let joined = around.filter(may_join).min();
        let event = *events.entry(fault).or_insert_with(|| {
            joined.unwrap_or_else(|| {
                leads.push(index);
                leads.len() as u32
            })
        });
        clashes[index].event = Some(event);
    }
}

/// A hole needs a mask or other weights, and what crosses at rest another model. All else needs another pose.
fn cure_of(clash: &Clash) -> Option<Kind> {
    (clash.kind).filter(|kind| matches!(kind, Kind::Outfit | Kind::Rest))
}

/// What the clashes of one fault share.
fn fault_of(clash: &Clash, filter: &CrossingFilter) -> (Subject, [Option<usize>; 2], Option<Kind>) {
    let subject = clash.subject().min(mirrored(clash, filter));
    // Two actors are one subject wherever they meet, so their parts tell their faults apart.
    let parts = [0, 1].map(|side| {
        let node = clash.nodes.first().filter(|_| subject.parts.is_none())?[side];
        let parts = filter.parts(subject.actors[side]);
        let part = parts.part_of(node);
        Some(part.min(parts.twin_of(part).unwrap_or(part)))
    });
    (subject, parts, cure_of(clash))
}

/// A clash's subject on the other side of the body.
fn mirrored(clash: &Clash, filter: &CrossingFilter) -> Subject {
    let mut subject = clash.subject();
    if let Some(parts) = &mut subject.parts {
        *parts = parts.map(|part| {
            filter
                .parts(subject.actors[0])
                .twin_of(part)
                .unwrap_or(part)
        });
        parts.sort_unstable();
    }
    subject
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

//! What a report will say that is known before the GPU has done anything.

use super::actor::registry::Actors;
use super::actor::state::Actor;
use crate::report::{ActorId, ProbeResult, Report, TestedActor};

#[derive(Clone, Default)]
pub(crate) struct Foreknown {
    source: u64,
    /// Sorted.
    actors: Vec<TestedActor>,
    /// Each stand-in's id, sorted, with the id and the user data of the actor that it stands for.
    stand_ins: Vec<(ActorId, (ActorId, u64))>,
    probe_data: Vec<u64>,
    /// Those whose poses are not known.
    untested_probes: Vec<usize>,
    untested_point_sets: Vec<usize>,
}

impl Foreknown {
    /// `sorted` are the scene's actors.
    pub(super) fn new(scene: &Actors, sorted: &[&Actor]) -> Self {
        let queries = &scene.one_off;
        let tested = |actor: &&Actor| TestedActor {
            id: actor.id,
            user_data: actor.user_data,
            transform: actor.world_transform(),
        };
        let stand_ins = queries.stand_ins();
        let sets = 0..queries.point_sets.len();
        Self {
            source: scene.serial.0,
            actors: sorted.iter().map(tested).collect(),
            stand_ins: Vec::from_iter(
                stand_ins.map(|one| (one.actor.id, (one.original, one.actor.user_data))),
            ),
            probe_data: queries.probes.iter().map(|probe| probe.user_data).collect(),
            untested_probes: queries.untested_probes().collect(),
            untested_point_sets: Vec::from_iter(
                sets.filter(|&set| queries.point_sets[set].target.is_none()),
            ),
        }
    }

    /// Adds it to what the GPU found.
    pub(crate) fn complete(self, mut report: Report) -> Report {
        let firsts = report.probes.iter_mut().filter_map(|result| match result {
            ProbeResult::Hit(hit) => Some(hit),
            _ => None,
        });
        for hit in firsts.chain(&mut report.passed.1) {
            if let Ok(place) = (self.stand_ins).binary_search_by_key(&hit.actor, |&(id, _)| id) {
                let (original, user_data) = self.stand_ins[place].1;
                hit.actor = original;
                report.departed.insert(original, user_data);
            }
        }
        for &probe in &self.untested_probes {
            report.probes[probe] = ProbeResult::Untested;
        }
        for &set in &self.untested_point_sets {
            report.signed_distances[set] = None;
        }
        Report {
            source: self.source,
            actors: self.actors,
            probe_data: self.probe_data,
            unanswerable: self.untested_probes.len() + self.untested_point_sets.len(),
            ..report
        }
    }
}

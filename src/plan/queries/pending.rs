//! What is asked of the next frame alone.

use std::ops::Range;
use std::sync::Arc;

use crate::error::Result;
use crate::limits;
use crate::plan::actor::state::Actor;
use crate::plan::broad_phase::candidates::{BroadPhase, NearProbe};
use crate::plan::probe::Probe;
use crate::report::ActorId;

#[derive(Clone, Debug, Default)]
pub(crate) struct OneOffQueries {
    pub probes: Vec<Probe>,
    /// The actors that a run of probes spares. Runs and actors are sorted.
    pub(super) spared: Vec<(Range<usize>, Box<[ActorId]>)>,
    pub point_sets: Vec<PointSet>,
    /// Of all those sets.
    pub(super) points: usize,
    /// So many probes were cast for frames that were refused.
    pub(super) pinned_probes: usize,
    pub(super) pinned: Aimed,
    /// For the other probes that name a moment. Each plan makes it anew.
    pub(super) recalled: Aimed,
}

#[derive(Clone, Debug)]
pub(crate) struct PointSet {
    /// There is none if the pose that it was asked of is not known.
    pub target: Option<Target>,
    /// In world space.
    pub points: Arc<[[f64; 3]]>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    Present(ActorId),
    /// An index into [`OneOffQueries::stand_ins`].
    StandIn(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct StandIn {
    pub actor: Actor,
    pub original: ActorId,
}

/// Probes that have been matched with the poses which they come near.
#[derive(Clone, Debug, Default)]
pub(super) struct Aimed {
    /// A plan fills in each one's `actor`.
    pub near: Vec<(Target, NearProbe)>,
    pub stand_ins: Vec<StandIn>,
    pub untested: Vec<usize>,
}

impl OneOffQueries {
    pub(crate) fn stand_ins(&self) -> impl Iterator<Item = &StandIn> {
        self.pinned.stand_ins.iter().chain(&self.recalled.stand_ins)
    }

    pub(crate) fn untested_probes(&self) -> impl Iterator<Item = usize> {
        (self.pinned.untested.iter().chain(&self.recalled.untested)).copied()
    }

    /// The probes that no refusal has tied to a pose, with their indices.
    pub(super) fn unpinned(&self) -> impl Iterator<Item = (usize, &Probe)> {
        self.probes.iter().enumerate().skip(self.pinned_probes)
    }

    pub(super) fn spares(&self, probe: usize, actor: ActorId) -> bool {
        let run = self.spared.partition_point(|(run, _)| run.end <= probe);
        (self.spared.get(run))
            .is_some_and(|(run, actors)| run.start <= probe && actors.binary_search(&actor).is_ok())
    }

    /// Where each probe passes through each box, in the order of the probes. The stand-ins follow the broad phase's actors.
    pub(crate) fn near_probes(&self, broad_phase: &BroadPhase) -> Result<Vec<NearProbe>> {
        let actors = broad_phase.actors;
        let aimed = self.pinned.near.iter().chain(&self.recalled.near);
        let mut near = Vec::from_iter(aimed.map(|&(target, near)| NearProbe {
            actor: match target {
                Target::Present(id) => actors.partition_point(|actor| actor.id < id),
                Target::StandIn(index) => actors.len() + index,
            },
            ..near
        }));
        for (index, probe) in self.unpinned().filter(|(_, probe)| probe.moment.is_none()) {
            broad_phase.visit_near(index, probe, |one| {
                if !self.spares(index, actors[one.actor].id) {
                    near.push(one);
                }
            });
            let what = "meetings of a probe and an actor's box";
            limits::check(what, near.len(), limits::PROBE_MEETINGS)?;
        }
        if !self.recalled.near.is_empty() {
            near.sort_by_key(|near| near.probe);
        }
        Ok(near)
    }
}

//! The plan of one pose, kept while the actors go on to others.

use crate::plan::actor::precision::Precision;
use crate::plan::actor::state::Actor;
use crate::plan::broad_phase::candidates::NearProbe;
use crate::plan::foreknown::Foreknown;
use crate::plan::frame::{FramePlan, PlannedPair};
use crate::plan::motion::substeps::Motions;
use crate::plan::points::PlannedPoints;
use crate::report::{ActorId, next_serial};

/// A [`FramePlan`] that owns its actors. Its indices of actors are into `roster`.
pub(crate) struct KeptPose {
    /// Every actor and stand-in of the pose, sorted.
    pub(super) roster: Vec<ActorId>,
    pub(super) foreknown: Foreknown,
    /// Of those that are in a pair, or near a probe or a point. Their ids sort as the originals' do,
    /// and after those of every pose that was kept before.
    pub(super) copies: Vec<Actor>,
    /// Each copy's index in `roster`.
    pub(super) originals: Vec<usize>,
    /// Without the pairs of parts, which follow from the copies.
    pub(super) pairs: Vec<PlannedPair>,
    pub(super) watched: Option<usize>,
    pub(super) near_probes: Vec<NearProbe>,
    pub(super) probe_count: usize,
    pub(super) point_sets: Vec<PlannedPoints>,
    pub(super) slot_count: usize,
    pub(super) motions: Motions,
    pub(super) precision: Precision,
    /// The precision that a frame of this pose alone would find its depths to, if it asks for any.
    pub(super) depth_precision: Option<f32>,
}

impl KeptPose {
    pub(crate) fn new(mut plan: FramePlan) -> Self {
        let deep = plan.measured.iter().filter(|(_, asked)| asked.depth);
        let depth_precision = (deep.flat_map(|&(pair, _)| plan.actors_of(pair)))
            .map(|actor| plan.precision.of(actor))
            .reduce(f32::min);

        let paired = plan.pairs.iter().flat_map(|pair| [pair.a, pair.b]);
        let probed = plan.near_probes.iter().map(|near| near.actor);
        let measured = plan.point_sets.iter().filter_map(|set| set.actor);
        let mut is_needed = vec![false; plan.actors.len()];
        for actor in paired.chain(probed).chain(measured) {
            is_needed[actor] = true;
        }
        let originals = Vec::from_iter((0..plan.actors.len()).filter(|&actor| is_needed[actor]));
        let copy = |&index: &usize| {
            let mut copy = plan.actors[index].clone();
            (copy.id.generation, copy.is_drawn) = (next_serial(), false);
            copy
        };
        let copies = originals.iter().map(copy).collect();

        plan.pairs.truncate(plan.first_part_pair());
        // With no `..`, a field that the plan gains cannot be forgotten here.
        let FramePlan {
            actors,
            pairs,
            parts: _,
            watched,
            near_probes,
            probe_count,
            point_sets,
            slot_count,
            motions,
            measured: _,
            precision,
            foreknown,
        } = plan;
        Self {
            roster: actors.iter().map(|actor| actor.id).collect(),
            foreknown,
            copies,
            originals,
            pairs,
            watched,
            near_probes,
            probe_count,
            point_sets,
            slot_count,
            motions,
            precision,
            depth_precision,
        }
    }

    /// The index in `copies` of an actor that has one.
    pub(super) fn copy_of(&self, actor: usize) -> usize {
        self.originals.partition_point(|&original| original < actor)
    }
}

//! Joins the plans of several poses into that of one frame.

use super::kept::KeptPose;
use crate::error::Result;
use crate::plan::actor::precision::Precision;
use crate::plan::broad_phase::candidates::NearProbe;
use crate::plan::frame::{FramePlan, PlannedPair};
use crate::plan::motion::substeps::Substep;
use crate::plan::points::PlannedPoints;

/// What a frame has only one of, so that its poses must agree on it.
#[derive(Default)]
pub(crate) struct Agreement {
    precision: Option<Precision>,
    depth_precision: Option<f32>,
    has_watched_pair: bool,
}

impl Agreement {
    /// Takes a pose in, unless sharing a frame with those so far would change anyone's precision or watched pair.
    pub(crate) fn admits(&mut self, pose: &KeptPose) -> bool {
        fn agree<T: PartialEq>(one: Option<T>, other: Option<T>) -> bool {
            one.zip(other).is_none_or(|(one, other)| one == other)
        }
        let precision = precision_of(pose);
        let agrees = !self.has_watched_pair
            && agree(self.precision, precision)
            && agree(self.depth_precision, pose.depth_precision);
        if agrees {
            self.precision = self.precision.or(precision);
            self.depth_precision = self.depth_precision.or(pose.depth_precision);
            self.has_watched_pair = pose.watched.is_some();
        }
        agrees
    }
}

/// A pose's precision, if it has a sweep or a depth that goes by it.
fn precision_of(pose: &KeptPose) -> Option<Precision> {
    let is_used = !pose.motions.substeps.is_empty() || pose.depth_precision.is_some();
    is_used.then_some(pose.precision)
}

/// The poses must be in the order in which they were kept, and one [`Agreement`] must have admitted them.
pub(crate) fn join<'a>(poses: &[&'a KeptPose]) -> Result<FramePlan<'a>> {
    let actor_count = poses.iter().map(|pose| pose.copies.len()).sum();
    let mut plan = FramePlan::default();
    for pose in poses {
        append(&mut plan, pose, actor_count);
    }
    plan.motions.sort_substeps();
    plan.with_parts_and_measures()
}

/// `actor_count` is that of the whole frame, whose further snapshots follow all its actors.
fn append<'a>(plan: &mut FramePlan<'a>, pose: &'a KeptPose, actor_count: usize) {
    let (first_actor, first_pair, first_probe) =
        (plan.actors.len(), plan.pairs.len(), plan.probe_count);
    let first_in_between = actor_count + plan.motions.in_between.len();
    let actor = |index: usize| first_actor + pose.copy_of(index);
    let snapshot = |index: usize| match index.checked_sub(pose.roster.len()) {
        Some(in_between) => first_in_between + in_between,
        None => actor(index),
    };

    plan.actors.extend(&pose.copies);
    plan.slot_count = plan.slot_count.max(pose.slot_count);
    plan.precision = precision_of(pose).unwrap_or(plan.precision);
    plan.pairs
        .extend(pose.pairs.iter().map(|&pair| PlannedPair {
            a: actor(pair.a),
            b: actor(pair.b),
            ..pair
        }));
    plan.watched = plan.watched.or(pose.watched.map(|pair| first_pair + pair));

    plan.probe_count += pose.probe_count;
    plan.near_probes
        .extend(pose.near_probes.iter().map(|&near| NearProbe {
            probe: first_probe + near.probe,
            actor: actor(near.actor),
            ..near
        }));
    plan.point_sets
        .extend(pose.point_sets.iter().map(|set| PlannedPoints {
            actor: set.actor.map(actor),
            points: set.points.clone(),
        }));

    let (motions, own) = (&mut plan.motions, &pose.motions);
    motions
        .paths
        .extend(pose.originals.iter().map(|&index| own.path(index).cloned()));
    motions.in_between.extend(
        own.in_between
            .iter()
            .map(|&(index, fraction)| (actor(index), fraction)),
    );
    motions
        .substeps
        .extend(own.substeps.iter().map(|&substep| Substep {
            pair: first_pair + substep.pair,
            snapshots: substep.snapshots.map(|both| both.map(snapshot)),
            ..substep
        }));
}

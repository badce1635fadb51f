//! Splits the report of a frame of several poses, and gives the actors their own ids back.

use std::vec::IntoIter;

use super::kept::KeptPose;
use crate::report::{ActorId, Crossing, Hit, Pair, ProbeResult, Report, TriangleTouch};

/// A report for each of the poses that were joined. They have no events yet.
pub(crate) fn split(joined: Report, poses: &[&KeptPose]) -> Vec<Report> {
    // With no `..`, a field that the report gains cannot be forgotten here.
    let Report {
        frame,
        method,
        latency,
        source: _,
        actors: _,
        departed: _,
        pairs,
        part_pairs,
        signed_distances,
        events: _,
        probes,
        probe_data: _,
        unanswerable: _,
        passed: (passing_probes, passed_hits),
        mut stages,
        crossings,
        touches,
        mut depth_images,
    } = joined;
    // Each list is sorted by actors or by probes, and so by pose.
    let (mut pairs, mut part_pairs) = (pairs.into_iter(), part_pairs.into_iter());
    let (mut crossings, mut touches) = (crossings.into_iter(), touches.into_iter());
    let (mut probes, mut signed_distances) = (probes.into_iter(), signed_distances.into_iter());
    let mut passed = passing_probes.into_iter().zip(passed_hits).peekable();
    let mut end_probe = 0;

    let report_of = |pose: &&KeptPose| {
        let first_probe = end_probe;
        end_probe += pose.probe_count;
        let own_probes = probes.by_ref().take(pose.probe_count);
        let own_passed = std::iter::from_fn(|| passed.next_if(|&(probe, _)| probe < end_probe));
        pose.foreknown.clone().complete(Report {
            frame,
            method,
            latency,
            pairs: pose.take_own(&mut pairs),
            part_pairs: pose.take_own(&mut part_pairs),
            crossings: pose.take_own(&mut crossings),
            touches: pose.take_own(&mut touches),
            signed_distances: signed_distances
                .by_ref()
                .take(pose.point_sets.len())
                .collect(),
            probes: Vec::from_iter(own_probes.map(|result| match result {
                ProbeResult::Hit(hit) => ProbeResult::Hit(pose.restored(hit)),
                other => other,
            })),
            passed: own_passed
                .map(|(probe, hit)| (probe - first_probe, pose.restored(hit)))
                .unzip(),
            // Times that are summed over the reports count each stage once.
            stages: std::mem::take(&mut stages),
            depth_images: depth_images.take_if(|_| pose.watched.is_some()),
            ..Report::default()
        })
    };
    poses.iter().map(report_of).collect()
}

impl KeptPose {
    /// Takes the answers about its copies from the front of a sorted list.
    fn take_own<T: NamesActors>(&self, answers: &mut IntoIter<T>) -> Vec<T> {
        let last = self.copies.last().map(|copy| copy.id);
        let count =
            (answers.as_slice()).partition_point(|answer| Some(answer.first_actor()) <= last);
        Vec::from_iter(answers.take(count).map(|answer| self.restored(answer)))
    }

    fn restored<T: NamesActors>(&self, mut answer: T) -> T {
        answer.rename(|id| {
            let copy = self.copies.partition_point(|copy| copy.id < id);
            self.roster[self.originals[copy]]
        });
        answer
    }
}

/// An answer that holds the ids of actors.
trait NamesActors {
    fn first_actor(&self) -> ActorId;
    fn rename(&mut self, new_id: impl Fn(ActorId) -> ActorId);
}

impl NamesActors for Pair {
    fn first_actor(&self) -> ActorId {
        self.a
    }

    fn rename(&mut self, new_id: impl Fn(ActorId) -> ActorId) {
        (self.a, self.b) = (new_id(self.a), new_id(self.b));
        self.contained = self.contained.map(new_id);
    }
}

impl NamesActors for Crossing {
    fn first_actor(&self) -> ActorId {
        self.actors[0]
    }

    fn rename(&mut self, new_id: impl Fn(ActorId) -> ActorId) {
        self.actors = self.actors.map(new_id);
    }
}

impl NamesActors for TriangleTouch {
    fn first_actor(&self) -> ActorId {
        self.actors[0]
    }

    fn rename(&mut self, new_id: impl Fn(ActorId) -> ActorId) {
        self.actors = self.actors.map(new_id);
    }
}

impl NamesActors for Hit {
    fn first_actor(&self) -> ActorId {
        self.actor
    }

    fn rename(&mut self, new_id: impl Fn(ActorId) -> ActorId) {
        self.actor = new_id(self.actor);
    }
}

//! Shares a frame's pairs, substeps, probes and points out into batches. Most frames have one or two of each.
//!
//! A batch has the lists, the boxes and the skinned clusters to itself, so only the largest must fit.

use std::ops::Range;

use crate::plan::frame::FramePlan;

/// So few substeps cost their dispatches and little else.
const FEW_SUBSTEPS: usize = 8;

/// An actor in one batch.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    /// An index into the plan's actors.
    pub actor: usize,
    /// That actor now, at a moment of its motion, or one of its parts.
    pub snapshot: usize,
    pub first_box: usize,
}

pub(crate) struct Batch {
    /// Indices into the plan's pairs, its substeps, its probes or its sets of points.
    pub tasks: Range<usize>,
    /// Indices into `Batches::members`.
    pub members: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Batches {
    /// Each has a record on the GPU. The first are the plan's actors in order, in no batch.
    pub members: Vec<Member>,
    pub of_pairs: Vec<Batch>,
    pub of_substeps: Vec<Batch>,
    pub of_probes: Vec<Batch>,
    /// Their tasks count only the sets of points that have an actor.
    pub of_point_sets: Vec<Batch>,
    /// For each pair, its members.
    pub pair_members: Vec<[usize; 2]>,
    /// For each substep, those of its start and then those of its end.
    pub substep_members: Vec<[usize; 4]>,
    /// For each probe near an actor, that member.
    pub probe_members: Vec<[usize; 1]>,
    /// The same for each set of points that has an actor.
    pub point_set_members: Vec<[usize; 1]>,
    /// The most that any batch has.
    pub boxes: usize,
}

/// How large a batch may be.
#[derive(Clone, Copy)]
pub(crate) struct BatchLimits {
    /// There are at least this many batches, if there are enough tasks.
    pub batches: usize,
    /// Only a batch of one task has more boxes than this.
    pub most_boxes: usize,
}

impl Batches {
    /// Pairs that do not go through their actors' BVHs are in no batch.
    pub(crate) fn new(plan: &FramePlan, pairs_use_bvh: bool, limits: BatchLimits) -> Self {
        let mut batches = Self::default();
        batches
            .members
            .extend((0..plan.actors.len()).map(|actor| Member {
                actor,
                snapshot: actor,
                first_box: 0,
            }));
        let pairs = (0..plan.pairs.len()).map(|pair| plan.snapshots_of(pair));
        if pairs_use_bvh {
            (batches.of_pairs, batches.pair_members) = batches.split(plan, 0, pairs, limits);
        } else {
            batches.pair_members = pairs.collect();
        }
        let probes = plan.near_probes.iter().map(|near| [near.actor]);
        (batches.of_probes, batches.probe_members) = batches.split(plan, 0, probes, limits);
        let sets = Vec::from_iter(plan.point_sets.iter().filter_map(|set| Some([set.actor?])));
        (batches.of_point_sets, batches.point_set_members) =
            batches.split(plan, 0, sets.into_iter(), limits);

        // Pairs that touch from the start are settled before their later substeps are descended.
        let substeps = &plan.motions.substeps;
        let fresh = if substeps.len() > FEW_SUBSTEPS {
            substeps.partition_point(|substep| substep.starts_afresh)
        } else {
            0
        };
        for part in [0..fresh, fresh..substeps.len()]
            .into_iter()
            .filter(|part| !part.is_empty())
        {
            let snapshots = substeps[part.clone()]
                .iter()
                .map(|substep| bytemuck::cast(substep.snapshots));
            let (of_substeps, members) = batches.split(plan, part.start, snapshots, limits);
            batches.of_substeps.extend(of_substeps);
            batches.substep_members.extend(members);
        }
        batches
    }

    /// Gives the batches of some tasks, which are made of snapshots, and each task's members.
    fn split<const N: usize>(
        &mut self,
        plan: &FramePlan,
        first_task: usize,
        tasks: impl ExactSizeIterator<Item = [usize; N]>,
        limits: BatchLimits,
    ) -> (Vec<Batch>, Vec<[usize; N]>) {
        let most_tasks = tasks.len().div_ceil(limits.batches);
        let boxes_of = |snapshot| plan.actors[plan.actor_index(snapshot)].bvh().box_count();
        let (mut batches, mut members_of) = (Vec::<Batch>::new(), Vec::with_capacity(tasks.len()));
        // Each snapshot's latest member. The first member is in no batch.
        let mut latest = vec![0; plan.snapshot_count()];
        let mut boxes = 0;
        for (task, snapshots) in (first_task..).zip(tasks) {
            let has_room = |batch: &Batch| {
                let newcomers = snapshots
                    .into_iter()
                    .filter(|&snapshot| !batch.members.contains(&latest[snapshot]));
                let added: usize = newcomers.map(boxes_of).sum();
                batch.tasks.len() < most_tasks && (added == 0 || boxes + added <= limits.most_boxes)
            };
            let mut batch = batches.pop_if(|batch| has_room(batch)).unwrap_or_else(|| {
                boxes = 0;
                Batch {
                    tasks: task..task,
                    members: self.members.len()..self.members.len(),
                }
            });
            members_of.push(snapshots.map(|snapshot| {
                if !batch.members.contains(&latest[snapshot]) {
                    latest[snapshot] = self.members.len();
                    self.members.push(Member {
                        actor: plan.actor_index(snapshot),
                        snapshot,
                        first_box: boxes,
                    });
                    batch.members.end += 1;
                    boxes += boxes_of(snapshot);
                }
                latest[snapshot]
            }));
            batch.tasks.end += 1;
            batches.push(batch);
            self.boxes = self.boxes.max(boxes);
        }
        (batches, members_of)
    }
}

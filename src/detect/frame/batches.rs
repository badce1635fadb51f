//! Shares a frame's pairs and probes out into batches. Most frames have one of each.
//!
//! A batch has the lists, the boxes and the skinned clusters to itself, so only the largest must fit.

use std::ops::Range;

use crate::plan::frame::FramePlan;

/// An actor in one batch.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    /// An index into the plan's actors.
    pub actor: usize,
    pub first_box: usize,
}

pub(crate) struct Batch {
    /// Indices into the plan's pairs, or into its probes.
    pub subjects: Range<usize>,
    /// Indices into `Batches::members`.
    pub members: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Batches {
    /// Each has a record on the GPU. The first are the plan's actors in order, in no batch.
    pub members: Vec<Member>,
    pub of_pairs: Vec<Batch>,
    pub of_probes: Vec<Batch>,
    /// For each pair, its members.
    pub pair_members: Vec<[usize; 2]>,
    /// For each probe near an actor, that member.
    pub probe_members: Vec<[usize; 1]>,
    /// The most that any batch has.
    pub boxes: usize,
}

/// How large a batch may be.
#[derive(Clone, Copy)]
pub(crate) struct Share {
    /// There are at least this many batches, if there are subjects enough.
    pub batches: usize,
    /// Only a batch of one subject has more boxes than this.
    pub most_boxes: usize,
}

impl Batches {
    /// Pairs that do not go through their actors' trees are in no batch.
    pub(crate) fn new(plan: &FramePlan, pairs_use_trees: bool, share: Share) -> Self {
        let mut batches = Self::default();
        batches
            .members
            .extend((0..plan.actors.len()).map(|actor| Member {
                actor,
                first_box: 0,
            }));
        let pairs = plan.pairs.iter().map(|pair| [pair.a, pair.b]);
        if pairs_use_trees {
            (batches.of_pairs, batches.pair_members) = batches.share_out(plan, pairs, share);
        } else {
            batches.pair_members = pairs.collect();
        }
        let probes = plan.near_probes.iter().map(|near| [near.actor]);
        (batches.of_probes, batches.probe_members) = batches.share_out(plan, probes, share);
        batches
    }

    /// Gives the batches of some subjects, and each subject's members.
    fn share_out<const N: usize>(
        &mut self,
        plan: &FramePlan,
        subjects: impl ExactSizeIterator<Item = [usize; N]>,
        share: Share,
    ) -> (Vec<Batch>, Vec<[usize; N]>) {
        let most_subjects = subjects.len().div_ceil(share.batches);
        let boxes_of = |actor: usize| plan.actors[actor].model.data.tree.nodes.len();
        let (mut batches, mut members_of) =
            (Vec::<Batch>::new(), Vec::with_capacity(subjects.len()));
        // Each actor's latest member. None of the first is in a batch.
        let mut latest: Vec<_> = (0..plan.actors.len()).collect();
        let mut boxes = 0;
        for (subject, actors) in subjects.enumerate() {
            let has_room = |batch: &Batch| {
                let newcomers = actors
                    .into_iter()
                    .filter(|&actor| !batch.members.contains(&latest[actor]));
                let added: usize = newcomers.map(boxes_of).sum();
                batch.subjects.len() < most_subjects
                    && (added == 0 || boxes + added <= share.most_boxes)
            };
            let mut batch = batches.pop_if(|batch| has_room(batch)).unwrap_or_else(|| {
                boxes = 0;
                Batch {
                    subjects: subject..subject,
                    members: self.members.len()..self.members.len(),
                }
            });
            members_of.push(actors.map(|actor| {
                if !batch.members.contains(&latest[actor]) {
                    latest[actor] = self.members.len();
                    self.members.push(Member {
                        actor,
                        first_box: boxes,
                    });
                    batch.members.end += 1;
                    boxes += boxes_of(actor);
                }
                latest[actor]
            }));
            batch.subjects.end += 1;
            batches.push(batch);
            self.boxes = self.boxes.max(boxes);
        }
        (batches, members_of)
    }
}

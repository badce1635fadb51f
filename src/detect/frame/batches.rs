//! Shares a frame's pairs, legs and probes out into batches. Most frames have one or two of each.
//!
//! A batch has the lists, the boxes and the skinned clusters to itself, so only the largest must fit.

use std::ops::Range;

use crate::plan::frame::FramePlan;

/// So few legs cost their dispatches and little else.
const FEW_LEGS: usize = 4;

/// An actor in one batch.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    /// An index into the plan's actors.
    pub actor: usize,
    /// That actor now, or at a moment of its motion.
    pub figure: usize,
    pub first_box: usize,
}

pub(crate) struct Batch {
    /// Indices into the plan's pairs, its legs, or its probes.
    pub subjects: Range<usize>,
    /// Indices into `Batches::members`.
    pub members: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Batches {
    /// Each has a record on the GPU. The first are the plan's actors in order, in no batch.
    pub members: Vec<Member>,
    pub of_pairs: Vec<Batch>,
    pub of_legs: Vec<Batch>,
    pub of_probes: Vec<Batch>,
    /// For each pair, its members.
    pub pair_members: Vec<[usize; 2]>,
    /// For each leg, those of its start and then those of its end.
    pub leg_members: Vec<[usize; 4]>,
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
                figure: actor,
                first_box: 0,
            }));
        let pairs = plan.pairs.iter().map(|pair| [pair.a, pair.b]);
        if pairs_use_trees {
            (batches.of_pairs, batches.pair_members) = batches.share_out(plan, 0, pairs, share);
        } else {
            batches.pair_members = pairs.collect();
        }
        let probes = plan.near_probes.iter().map(|near| [near.actor]);
        (batches.of_probes, batches.probe_members) = batches.share_out(plan, 0, probes, share);

        // Pairs that touch from the start are settled before their later legs are descended.
        let legs = &plan.motions.legs;
        let fresh = if legs.len() > FEW_LEGS {
            legs.partition_point(|leg| leg.starts_afresh)
        } else {
            0
        };
        for part in [0..fresh, fresh..legs.len()]
            .into_iter()
            .filter(|part| !part.is_empty())
        {
            let figures = legs[part.clone()]
                .iter()
                .map(|leg| bytemuck::cast(leg.figures));
            let (of_legs, members) = batches.share_out(plan, part.start, figures, share);
            batches.of_legs.extend(of_legs);
            batches.leg_members.extend(members);
        }
        batches
    }

    /// Gives the batches of some subjects, which are made of figures, and each subject's members.
    fn share_out<const N: usize>(
        &mut self,
        plan: &FramePlan,
        first_subject: usize,
        subjects: impl ExactSizeIterator<Item = [usize; N]>,
        share: Share,
    ) -> (Vec<Batch>, Vec<[usize; N]>) {
        let most_subjects = subjects.len().div_ceil(share.batches);
        let boxes_of = |figure| {
            plan.actors[plan.actor_index(figure)]
                .model
                .data
                .bvh
                .nodes
                .len()
        };
        let (mut batches, mut members_of) =
            (Vec::<Batch>::new(), Vec::with_capacity(subjects.len()));
        // Each figure's latest member. The first member is in no batch.
        let mut latest = vec![0; plan.figure_count()];
        let mut boxes = 0;
        for (subject, figures) in (first_subject..).zip(subjects) {
            let has_room = |batch: &Batch| {
                let newcomers = figures
                    .into_iter()
                    .filter(|&figure| !batch.members.contains(&latest[figure]));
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
            members_of.push(figures.map(|figure| {
                if !batch.members.contains(&latest[figure]) {
                    latest[figure] = self.members.len();
                    self.members.push(Member {
                        actor: plan.actor_index(figure),
                        figure,
                        first_box: boxes,
                    });
                    batch.members.end += 1;
                    boxes += boxes_of(figure);
                }
                latest[figure]
            }));
            batch.subjects.end += 1;
            batches.push(batch);
            self.boxes = self.boxes.max(boxes);
        }
        (batches, members_of)
    }
}

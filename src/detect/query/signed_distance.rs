//! The signed distance from points to an actor: the way to the nearest triangle, which is negative inside.

use std::ops::Range;

use glam::DVec3;

use crate::detect::bvh::descent::BatchBvh;
use crate::detect::bvh::whole::may_need_brute_force;
use crate::detect::frame::inputs::FrameInputs;
use crate::detect::frame::program::Program;
use crate::detect::frame::readback::{PastFrame, Readback};
use crate::detect::resources::arguments::{List, PointSets};
use crate::detect::resources::constants::{NONE, OVERFLOWED};
use crate::detect::resources::kernels::{
    FIND_NEAREST, FIND_SIGNS, REDUCE_POINT_RUNS, SEARCH_POINT_RUNS,
};
use crate::detect::resources::lists::ListKind;
use crate::detect::resources::records::{PointSet, SignedPoint};
use crate::detect::resources::rows::ROW_BYTES;
use crate::report::SignedDistance;

const NOTHING_THERE: SignedDistance = SignedDistance {
    distance: f32::INFINITY,
    triangle: 0,
    barycentric: [1.0, 0.0, 0.0],
};

/// Where a frame's signed distances will be.
#[derive(Default)]
pub(crate) struct SignedDistances {
    /// Each set's actor, if it has one, and its count of points.
    sets: Vec<(Option<usize>, usize)>,
    /// A row for each point of the sets that have an actor.
    answers: Range<usize>,
}

/// Answers every set of points. The first one's task is `first_task`.
pub(crate) fn find(
    program: &mut Program,
    inputs: FrameInputs,
    first_task: usize,
) -> SignedDistances {
    let (plan, members) = (inputs.plan, &inputs.batches.point_set_members);
    let asked = (first_task..).zip(&plan.point_sets);
    let asked = Vec::from_iter(
        asked.filter_map(|(task, set)| Some((task, plan.actors[set.actor?], &set.points))),
    );
    let count: usize = asked.iter().map(|(.., points)| points.len()).sum();
    let answers = program.readback_space(count * ROW_BYTES);
    let rows = asked
        .iter()
        .zip(0..)
        .flat_map(|((_, actor, points), set): (_, u32)| {
            points.iter().map(move |&point| {
                let [x, y, z] = (DVec3::from(point) - actor.position)
                    .as_vec3()
                    .to_array()
                    .map(f32::to_bits);
                [x, y, z, set]
            })
        });
    let mut points = program.upload_list(rows);
    let records = asked
        .iter()
        .zip(members)
        .map(|(&(task, ..), &[member])| PointSet {
            task: task as u32,
            actor: member as u32,
            unused: [0; 2],
        });
    let mut sets = PointSets {
        sets_row: program.upload(records),
        points_row: points.first_row,
        answers_row: (answers.start / ROW_BYTES) as u32,
        node_runs: List::default(),
    };

    for batch in &inputs.batches.of_point_sets {
        let bvh = BatchBvh::refit(program, inputs, batch);
        bvh.expand_whole(program, "points", batch.members.clone().collect(), NONE);
        let own = &asked[batch.tasks.clone()];
        let may_defer = own.iter().any(|(_, actor, _)| may_need_brute_force(actor));
        points.capacity = own.iter().map(|(.., points)| points.len() as u32).sum();
        let unsigned = program.list(ListKind::Candidates);
        sets.node_runs = if may_defer {
            program.list_after(unsigned)
        } else {
            List::default()
        };
        program.fill(&FIND_NEAREST, sets, points, unsigned);
        program.run(&FIND_SIGNS, sets, unsigned);
        if may_defer {
            program.run(&SEARCH_POINT_RUNS, sets, sets.node_runs);
            program.run(&REDUCE_POINT_RUNS, sets, unsigned);
        }
        points.first_row += points.capacity;
    }
    SignedDistances {
        sets: plan
            .point_sets
            .iter()
            .map(|set| (set.actor, set.points.len()))
            .collect(),
        answers,
    }
}

impl SignedDistances {
    /// `flags` has a word for each set.
    pub(crate) fn read(
        &self,
        readback: Readback,
        frame: &PastFrame,
        flags: &[u32],
    ) -> Vec<Option<Vec<SignedDistance>>> {
        let mut next = self.answers.start;
        let read_set = |(&(actor, count), flags): (&(Option<usize>, usize), &u32)| {
            let Some(actor) = actor else {
                return Some(vec![NOTHING_THERE; count]);
            };
            let bytes = next..next + count * ROW_BYTES;
            next = bytes.end;
            let describe = |SignedPoint {
                                distance,
                                triangle,
                                barycentric: [first, second],
                            }| {
                let source =
                    (triangle != NONE).then(|| frame.actors[actor].source_triangle(triangle));
                source
                    .flatten()
                    .map_or(NOTHING_THERE, |triangle| SignedDistance {
                        distance,
                        triangle,
                        barycentric: [first, second, (1.0 - first - second).max(0.0)],
                    })
            };
            (flags & OVERFLOWED == 0)
                .then(|| readback.read(&bytes).into_iter().map(describe).collect())
        };
        self.sets.iter().zip(flags).map(read_set).collect()
    }
}

//! The signed distance from points to an actor: the way to the nearest triangle, which is negative inside.

use std::ops::Range;

use glam::{DVec3, Vec3, Vec3A};

use crate::detect::bvh::descent::BatchBvh;
use crate::detect::bvh::whole::{WholeMembers, may_need_brute_force};
use crate::detect::frame::inputs::FrameInputs;
use crate::detect::frame::program::Program;
use crate::detect::frame::readback::{PastActor, PastFrame, Readback};
use crate::detect::resources::arguments::{List, PointSets};
use crate::detect::resources::constants::{NONE, OVERFLOWED};
use crate::detect::resources::kernels::{
    FIND_NEAREST, FIND_SIGNS, REDUCE_POINT_RUNS, SEARCH_POINT_RUNS,
};
use crate::detect::resources::lists::ListKind;
use crate::detect::resources::records::{PointSet, SignedPoint};
use crate::detect::resources::rows::ROW_BYTES;
use crate::model::aabb::Aabb;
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
    /// For each of those rows, its point's index in its set.
    order: Vec<u32>,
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
    let (mut rows, mut order) = (Vec::with_capacity(count), Vec::with_capacity(count));
    for (set, (_, actor, points)) in (0..).zip(&asked) {
        let relative = |&point| (DVec3::from(point) - actor.position).as_vec3();
        let points = Vec::from_iter(points.iter().map(relative));
        for index in morton_order(&points) {
            let [x, y, z] = points[index as usize].to_array().map(f32::to_bits);
            rows.push([x, y, z, set]);
            order.push(index);
        }
    }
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
        WholeMembers::new(program, &bvh, batch.members.clone().collect(), NONE)
            .expand(program, "points");
        let own = &asked[batch.tasks.clone()];
        let may_defer = own.iter().any(|(_, actor, _)| may_need_brute_force(actor));
        points.capacity = own.iter().map(|(.., points)| points.len() as u32).sum();
        let unsigned = program.list(ListKind::Candidates);
        sets.node_runs = program.list_after(unsigned);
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
        order,
    }
}

/// The points' indices along a Z curve. Invocations that run side by side then take much the same way through the BVH.
fn morton_order(points: &[Vec3]) -> impl Iterator<Item = u32> + use<> {
    let bounds = Aabb::around(points.iter().copied());
    let scale = 1023.0 / (bounds.max - bounds.min).max_element();
    // Puts two zeros after each of ten bits.
    let spread = |number: u32| {
        let steps = [
            (16, 0x0300_00ff),
            (8, 0x0300_f00f),
            (4, 0x030c_30c3),
            (2, 0x0924_9249),
        ];
        steps
            .into_iter()
            .fold(number, |bits, (shift, mask)| (bits | bits << shift) & mask)
    };
    let key = |(&point, index): (&Vec3, u64)| {
        let cell = ((Vec3A::from(point) - bounds.min) * scale).as_uvec3();
        let [x, y, z] = cell.to_array().map(spread);
        u64::from(x | y << 1 | z << 2) << 32 | index
    };
    let mut keys = Vec::from_iter(points.iter().zip(0..).map(key));
    keys.sort_unstable();
    keys.into_iter().map(|key| key as u32)
}

fn describe(actor: &PastActor, found: SignedPoint) -> SignedDistance {
    let [first, second] = found.barycentric;
    let source = (found.triangle != NONE).then(|| actor.source_triangle(found.triangle));
    source
        .flatten()
        .map_or(NOTHING_THERE, |triangle| SignedDistance {
            distance: found.distance,
            triangle,
            barycentric: [first, second, (1.0 - first - second).max(0.0)],
        })
}

impl SignedDistances {
    /// `flags` has a word for each set.
    pub(crate) fn read(
        &self,
        readback: Readback,
        frame: &PastFrame,
        flags: &[u32],
    ) -> Vec<Option<Vec<SignedDistance>>> {
        let mut next = 0;
        let read_set = |(&(actor, count), flags): (&(Option<usize>, usize), &u32)| {
            let Some(actor) = actor else {
                return Some(vec![NOTHING_THERE; count]);
            };
            let order = &self.order[next..next + count];
            let [start, end] = [next, next + count].map(|row| self.answers.start + row * ROW_BYTES);
            next += count;
            (flags & OVERFLOWED == 0).then(|| {
                let mut answers = vec![NOTHING_THERE; count];
                for (&index, found) in order.iter().zip(readback.read(&(start..end))) {
                    answers[index as usize] = describe(&frame.actors[actor], found);
                }
                answers
            })
        };
        self.sets.iter().zip(flags).map(read_set).collect()
    }
}

//! The distance and the closest points of two actors that do not collide, by branch and bound.
//!
//! It is the descent of `intersect.rs` with a reach in place of a touch. The reach starts as the pair's
//! margin, and shrinks whenever two boxes, two vertices or two triangles are found to be nearer.

use super::contain::Judged;
use super::rounds::{BUCKETS, by_flags, in_rounds};
use super::sweep::Swept;
use crate::detect::bvh::pairs::WITHIN_REACH;
use crate::detect::frame::program::Program;
use crate::detect::frame::readback::PastFrame;
use crate::detect::resources::arguments::List;
use crate::detect::resources::constants::{OVERLAPS, TOUCHED_IN_MOTION};
use crate::detect::resources::kernels::{
    CULL_NEAR_TRIANGLES, DESCRIBE_NEAREST, MEASURE_TRIANGLES, NARROW_REACH, PAIR_NEAR_TRIANGLES,
    SELECT_PAIRS,
};
use crate::detect::resources::lists::ListKind;
use crate::detect::resources::records::QueryResult;
use crate::report::Near;

const ROUNDS: &[u32] = &[0, 8, 48, BUCKETS];

/// Reports the nearest points of each pair of a batch that has a margin. A pair that overlaps, or
/// has touched during its motion, has no distance.
pub(crate) fn find(program: &mut Program, batch: &Judged, _: &Swept, results: List) {
    let (bvh, plan) = (batch.bvh(), batch.bvh().inputs.plan);
    let asking = (plan.measured_in(&bvh.tasks).iter()).filter(|(_, asked)| asked.within > 0.0);
    let roots = WITHIN_REACH.pair_starts(program, bvh, asking.map(|&(pair, _)| pair));
    if roots.capacity == 0 {
        return;
    }
    program.stage("distance");
    let apart = program.refine(
        &SELECT_PAIRS,
        by_flags(OVERLAPS | TOUCHED_IN_MOTION, false),
        roots,
    );
    let parents = WITHIN_REACH.find_leaf_parents(program, bvh, apart);
    let nearest = program.list(ListKind::Candidates);
    in_rounds(
        program,
        plan,
        ("distance", ROUNDS),
        (parents, 0),
        |program, items| {
            let clusters = WITHIN_REACH.find_clusters(program, items);
            let clusters = program.refine(&NARROW_REACH, (), clusters);
            let reaching = program.refine(&CULL_NEAR_TRIANGLES, (), clusters);
            let triangles = program.refine(&PAIR_NEAR_TRIANGLES, (), reaching);
            program.fill(&MEASURE_TRIANGLES, (), triangles, nearest);
        },
    );
    program.fill(&DESCRIBE_NEAREST, (), nearest, results);
}

pub(crate) fn read(frame: &PastFrame, pair: u32, result: &QueryResult) -> Near {
    let ([a, _], [bone_a, bone_b]) = (frame.actors_of(pair), frame.bones(pair, result));
    Near {
        distance: result.start.as_dvec3().distance(result.end.as_dvec3()),
        point_a: a.in_world(result.start),
        point_b: a.in_world(result.end),
        bone_a,
        bone_b,
        spots: frame.spots(pair, result),
    }
}

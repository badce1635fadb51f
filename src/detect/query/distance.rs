//! The shortest way between two actors that do not collide.
//!
//! It is the descent of `crossings.rs` with a reach in place of a touch. The reach starts as the pair's
//! margin, and shrinks whenever two boxes, two vertices or two triangles are found to be nearer.

use super::rounds::{ALL_LOTS, by_flags, in_rounds};
use crate::detect::bvh::descent::Descent;
use crate::detect::bvh::pairs::{WITHIN_REACH, root_pairs};
use crate::detect::frame::batches::Batch;
use crate::detect::frame::inputs::Cast;
use crate::detect::frame::program::Program;
use crate::detect::frame::readback::PastFrame;
use crate::detect::resources::arguments::List;
use crate::detect::resources::constants::{OVERLAPS, TOUCHED_IN_MOTION};
use crate::detect::resources::kernels::{
    CULL_NEAR_TRIANGLES, DESCRIBE_NEAREST, MEASURE_TRIANGLES, NARROW_REACH, PAIR_NEAR_TRIANGLES,
    SELECT_PAIRS,
};
use crate::detect::resources::lists::ListKind;
use crate::detect::resources::records::Meeting;
use crate::report::Near;

const ROUNDS: &[u32] = &[0, 8, 48, ALL_LOTS];

/// Reports the nearest points of each pair of a batch that has a margin. Their verdicts must be known.
pub(crate) fn find(
    program: &mut Program,
    cast: Cast,
    batch: &Batch,
    descent: Descent,
    meetings: List,
) {
    let asking = cast
        .plan
        .measured_in(&batch.subjects)
        .iter()
        .filter(|(_, asked)| asked.within > 0.0);
    let roots = root_pairs(program, cast, asking.map(|&(pair, _)| (pair, pair)));
    if roots.capacity == 0 {
        return;
    }
    program.stage("distance");
    let apart = program.refine(
        &SELECT_PAIRS,
        by_flags(OVERLAPS | TOUCHED_IN_MOTION, false),
        roots,
    );
    let parents = WITHIN_REACH.find_parents(program, descent, apart);
    let nearest = program.list(ListKind::Candidates);
    in_rounds(
        program,
        cast.plan,
        ("distance", ROUNDS),
        (parents, 0),
        |program, share| {
            let clusters = WITHIN_REACH.find_clusters(program, share);
            let clusters = program.refine(&NARROW_REACH, (), clusters);
            let reaching = program.refine(&CULL_NEAR_TRIANGLES, (), clusters);
            let triangles = program.refine(&PAIR_NEAR_TRIANGLES, (), reaching);
            program.fill(&MEASURE_TRIANGLES, (), triangles, nearest);
        },
    );
    program.fill(&DESCRIBE_NEAREST, (), nearest, meetings);
}

pub(crate) fn read(frame: &PastFrame, pair: u32, meeting: &Meeting) -> Near {
    let ([a, _], [bone_a, bone_b]) = (frame.actors_of(pair), frame.bones(pair, meeting));
    Near {
        distance: meeting.start.as_dvec3().distance(meeting.end.as_dvec3()),
        point_a: a.in_world(meeting.start),
        point_b: a.in_world(meeting.end),
        bone_a,
        bone_b,
        spots: frame.spots(pair, meeting),
    }
}

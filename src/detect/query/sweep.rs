//! Continuous collision detection: the time of impact of two actors during a motion.
//!
//! The CPU has cut the motion into substeps, in which each vertex moves on a straight line
//! (`plan/motion/substeps.rs`). The descent asks when in a substep two boxes overlap, and drops what comes after
//! a touch that is known. Pairs of triangles then get their time of impact by conservative advancement: see
//! `shaders/query/sweep/time_of_impact.glsl`.

use glam::Vec4;

use super::contain::Containment;
use super::overlap::push::{Pushes, origin_of};
use super::rounds::{BUCKETS, in_rounds};
use crate::detect::bvh::descent::BatchBvh;
use crate::detect::bvh::pairs::IN_A_SUBSTEP;
use crate::detect::frame::inputs::FrameInputs;
use crate::detect::frame::program::Program;
use crate::detect::frame::readback::{PastFrame, Readback};
use crate::detect::resources::arguments::{List, Sweep};
use crate::detect::resources::constants::{IMPACT, NONE};
use crate::detect::resources::kernels::{
    ADVANCE_TRIANGLES, CROSS_AT_START, CULL_MOVING, DESCRIBE_IMPACTS, MERGE_SUBSTEPS, PAIR_MOVING,
    START_INSIDE, SUM_CURVES,
};
use crate::detect::resources::lists::ListKind;
use crate::detect::resources::records::QueryResult;
use crate::plan::frame::{FramePlan, SWEEP_SHARE};
use crate::report::{Impact, TriangleTouch};

const ROUNDS: &[u32] = &[0, 2, 12, 64, BUCKETS];

/// A frame in which each pair that touches during its motion has `TOUCHED_IN_MOTION`.
pub(crate) struct Swept {
    /// At the motion's start, if any pair may be in touch then.
    pushes: Option<Pushes>,
}

/// Raises `TOUCHED_IN_MOTION`, and reports each pair's first touch. `substeps_row` has the substeps' records.
pub(crate) fn find(
    program: &mut Program,
    inputs: FrameInputs,
    substeps_row: u32,
    containment: Option<&Containment>,
    results: List,
) -> Swept {
    let substeps = &inputs.plan.motions.substeps;
    let pushes = first_pushes(program, inputs.plan);
    // In these passes the substeps take the place of the pairs.
    let of_pairs = (program.push.pairs_row, program.push.flags_word);
    (program.push.pairs_row, program.push.flags_word) =
        (substeps_row, program.zeroed_words(substeps.len()));
    let sweep = Sweep {
        slop: SWEEP_SHARE * inputs.plan.precision.finest,
        pair_flags_word: of_pairs.1,
        lists_every_touch: inputs.settings.for_scan.every_touch.into(),
        ..Sweep::default()
    };
    for batch in &inputs.batches.of_substeps {
        let bvh = BatchBvh::refit(program, inputs, batch);
        let tasks = batch
            .tasks
            .clone()
            .map(|substep| (substep, substeps[substep].pair));
        let roots = bvh.roots(program, tasks.clone());
        let starts = IN_A_SUBSTEP.starts(program, &bvh, tasks.clone());
        let parents = IN_A_SUBSTEP.find_leaf_parents(program, &bvh, starts);
        let touches = program.list(ListKind::Candidates);
        let last_round = in_rounds(
            program,
            inputs.plan,
            ("sweeps", ROUNDS),
            (parents, 0),
            |program, items| {
                let clusters = IN_A_SUBSTEP.find_clusters(program, items);
                let reaching = program.refine(&CULL_MOVING, (), clusters);
                let triangles = program.refine(&PAIR_MOVING, (), reaching);
                program.fill(&ADVANCE_TRIANGLES, sweep, triangles, touches);
            },
        );
        let fresh = tasks.filter(|&(substep, _)| substeps[substep].starts_afresh);
        if let Some((points, of_points)) = containment
            .and_then(|one| program.beside(last_round, |program| one.wind(program, &bvh, fresh)))
        {
            let sweep = Sweep {
                points_row: of_points.points_row,
                windings_word: of_points.windings_word,
                ..sweep
            };
            program.fill(&START_INSIDE, sweep, points, results);
        }
        program.stage("sweeps");
        let describing = program.mark();
        program.fill(&DESCRIBE_IMPACTS, sweep, touches, results);
        program.run(&MERGE_SUBSTEPS, sweep, roots);
        if let Some(pushes) = &pushes {
            // The push comes from the same touches, and has sums of its own. Only its first pass can overflow.
            program.beside(describing, |program| {
                let crossings = program.refine(&CROSS_AT_START, (), touches);
                program.run(&SUM_CURVES, pushes.curves, crossings);
            });
        }
    }
    (program.push.pairs_row, program.push.flags_word) = of_pairs;
    Swept { pushes }
}

fn first_pushes(program: &mut Program, plan: &FramePlan) -> Option<Pushes> {
    let substeps = plan.motions.substeps.iter();
    let mut first = substeps
        .filter(|substep| substep.fractions[0] == 0.0)
        .peekable();
    first.peek()?;
    let mut origins = vec![Vec4::W; plan.pairs.len()];
    for substep in first {
        let bounds = substep.snapshots[0].map(|snapshot| plan.posed_joints_of(snapshot).bounds);
        origins[substep.pair] = origin_of(bounds, substep.offsets[0]);
    }
    Some(Pushes::new(program, origins))
}

pub(crate) fn read(
    readback: Readback,
    frame: &PastFrame,
    swept: &Swept,
    pair: u32,
    result: &QueryResult,
) -> Impact {
    let (fraction, point) = when_and_where(frame, result);
    // Of the many triangles that cross at the start, none has the normal alone.
    let pushes = swept.pushes.as_ref().filter(|_| fraction == 0.0);
    let push = pushes.and_then(|pushes| pushes.read(readback, pair, result.start));
    let [bone_a, bone_b] = frame.bones(pair, result);
    Impact {
        fraction,
        point,
        normal: push.map_or(result.normal, |push| -push).into(),
        bone_a,
        bone_b,
        spots: (result.triangle_a != NONE).then(|| frame.spots(pair, result)),
    }
}

/// The first touch of every two triangles, sorted by actors and time.
pub(crate) fn read_every_touch(frame: &PastFrame, results: &[QueryResult]) -> Vec<TriangleTouch> {
    let touch = |result: &QueryResult| {
        let [a, b] = frame.actors_of(frame.substeps[result.task as usize].pair as u32);
        let (fraction, point) = when_and_where(frame, result);
        Some(TriangleTouch {
            actors: [a.id, b.id],
            triangles: [
                a.source_triangle(result.triangle_a)?,
                b.source_triangle(result.triangle_b)?,
            ],
            nodes: [a.joint(result.joint_a).node, b.joint(result.joint_b).node],
            fraction,
            point,
        })
    };
    let of_triangles = |one: &&QueryResult| one.query == IMPACT && one.triangle_a != NONE;
    let mut touches = Vec::from_iter(results.iter().filter(of_triangles).filter_map(touch));
    // Fractions are not negative, so their bits sort as they do.
    touches.sort_unstable_by_key(|one| (one.actors, one.fraction.to_bits(), one.triangles));
    touches
}

/// A touch's fraction of the whole motion, and its point in the world.
fn when_and_where(frame: &PastFrame, result: &QueryResult) -> (f64, [f64; 3]) {
    let substep = &frame.substeps[result.task as usize];
    let time = f64::from(result.time);
    let origin = substep.origins[0].lerp(substep.origins[1], time);
    (
        substep.fractions[0] + time * (substep.fractions[1] - substep.fractions[0]),
        (origin + result.start.midpoint(result.end).as_dvec3()).into(),
    )
}

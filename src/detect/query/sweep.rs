//! When two actors first touch during a motion.
//!
//! The CPU has cut the motion into legs, in which each vertex moves on a straight line (`plan/legs.rs`). The
//! descent asks when in a leg two boxes overlap, and drops what comes after a touch that is known. Pairs of
//! triangles are then advanced until they touch: see `shaders/mesh/advance.glsl`.

use glam::Vec4;

use super::contain::Containment;
use super::overlap::push::{Pushes, frame_of};
use super::rounds::{ALL_LOTS, in_rounds};
use crate::detect::bvh::bounds::start_batch;
use crate::detect::bvh::descent::Descent;
use crate::detect::bvh::pairs::{ON_A_LEG, root_pairs};
use crate::detect::frame::inputs::Cast;
use crate::detect::frame::program::Program;
use crate::detect::frame::readback::{PastFrame, Readback};
use crate::detect::resources::arguments::{List, Sweep};
use crate::detect::resources::constants::{NONE, WHEN};
use crate::detect::resources::kernels::{
    ADVANCE_TRIANGLES, CROSS_AT_START, CULL_MOVING, DESCRIBE_IMPACTS, PAIR_MOVING, SETTLE_LEGS,
    START_INSIDE, SUM_CURVES,
};
use crate::detect::resources::lists::ListKind;
use crate::detect::resources::records::Meeting;
use crate::plan::frame::{FramePlan, SWEEP_SHARE};
use crate::report::{Impact, TriangleTouch};

const ROUNDS: &[u32] = &[0, 2, 12, 64, ALL_LOTS];

/// Raises `TOUCHED_IN_MOTION`, and reports each pair's first touch. `legs_row` has the legs' records.
/// It gives the pushes at the motion's start, if any pair may be in touch then.
pub(crate) fn find(
    program: &mut Program,
    cast: Cast,
    legs_row: u32,
    containment: Option<&Containment>,
    meetings: List,
) -> Option<Pushes> {
    let legs = &cast.plan.motions.legs;
    let pushes = first_pushes(program, cast.plan);
    // In these passes the legs take the place of the pairs.
    let of_pairs = (program.push.pairs_row, program.push.flags_word);
    (program.push.pairs_row, program.push.flags_word) =
        (legs_row, program.zeroed_words(legs.len()));
    let sweep = Sweep {
        nearly: SWEEP_SHARE * cast.plan.precision.finest,
        pair_flags_word: of_pairs.1,
        lists_every_touch: cast.settings.diagnostics.every_touch.into(),
        ..Sweep::default()
    };
    for batch in &cast.batches.of_legs {
        start_batch(program, cast, batch);
        let subjects = batch.subjects.clone().map(|leg| (leg, legs[leg].pair));
        let (roots, descent) = (
            root_pairs(program, cast, subjects.clone()),
            Descent::of(cast, batch),
        );
        let parents = ON_A_LEG.find_parents(program, descent, roots);
        let touches = program.list(ListKind::Candidates);
        in_rounds(
            program,
            cast.plan,
            ("sweeps", ROUNDS),
            (parents, 0),
            |program, share| {
                let clusters = ON_A_LEG.find_clusters(program, share);
                let reaching = program.refine(&CULL_MOVING, (), clusters);
                let triangles = program.refine(&PAIR_MOVING, (), reaching);
                program.fill(&ADVANCE_TRIANGLES, sweep, triangles, touches);
            },
        );
        let fresh = subjects.filter(|&(leg, _)| legs[leg].starts_afresh);
        if let Some((points, of_points)) =
            containment.and_then(|one| one.wind(program, cast, fresh, descent))
        {
            let sweep = Sweep {
                points_row: of_points.points_row,
                windings_word: of_points.windings_word,
                ..sweep
            };
            program.fill(&START_INSIDE, sweep, points, meetings);
        }
        program.stage("sweeps");
        if let Some(pushes) = &pushes {
            let crossings = program.refine(&CROSS_AT_START, (), touches);
            program.run(&SUM_CURVES, pushes.curves, crossings);
        }
        program.fill(&DESCRIBE_IMPACTS, sweep, touches, meetings);
        program.run(&SETTLE_LEGS, sweep, roots);
    }
    (program.push.pairs_row, program.push.flags_word) = of_pairs;
    pushes
}

fn first_pushes(program: &mut Program, plan: &FramePlan) -> Option<Pushes> {
    let legs = plan.motions.legs.iter();
    let mut first = legs.filter(|leg| leg.fractions[0] == 0.0).peekable();
    first.peek()?;
    let mut frames = vec![Vec4::W; plan.pairs.len()];
    for leg in first {
        let bounds = leg.figures[0].map(|figure| plan.posed_joints_of(figure).bounds);
        frames[leg.pair] = frame_of(bounds, leg.offsets[0]);
    }
    Some(Pushes::new(program, frames))
}

pub(crate) fn read(
    readback: Readback,
    frame: &PastFrame,
    pushes: Option<&Pushes>,
    pair: u32,
    meeting: &Meeting,
) -> Impact {
    let (fraction, point) = when_and_where(frame, meeting);
    // Of the many triangles that cross at the start, none has the normal alone.
    let pushes = pushes.filter(|_| fraction == 0.0);
    let push = pushes.and_then(|pushes| pushes.read(readback, pair, meeting.start));
    let [bone_a, bone_b] = frame.bones(pair, meeting);
    Impact {
        fraction,
        point,
        normal: push.map_or(meeting.normal, |push| -push).into(),
        bone_a,
        bone_b,
        spots: (meeting.triangle_a != NONE).then(|| frame.spots(pair, meeting)),
    }
}

/// The first touch of every two triangles, sorted by actors and time.
pub(crate) fn read_every_touch(frame: &PastFrame, meetings: &[Meeting]) -> Vec<TriangleTouch> {
    let touch = |meeting: &Meeting| {
        let [a, b] = frame.actors_of(frame.legs[meeting.subject as usize].pair as u32);
        let (fraction, point) = when_and_where(frame, meeting);
        Some(TriangleTouch {
            actors: [a.id, b.id],
            triangles: [
                a.source_triangle(meeting.triangle_a)?,
                b.source_triangle(meeting.triangle_b)?,
            ],
            nodes: [a.joint(meeting.joint_a).node, b.joint(meeting.joint_b).node],
            fraction,
            point,
        })
    };
    let of_triangles = |one: &&Meeting| one.question == WHEN && one.triangle_a != NONE;
    let mut touches = Vec::from_iter(meetings.iter().filter(of_triangles).filter_map(touch));
    // Fractions are not negative, so their bits sort as they do.
    touches.sort_unstable_by_key(|one| (one.actors, one.fraction.to_bits(), one.triangles));
    touches
}

/// A touch's fraction of the whole motion, and its point in the world.
fn when_and_where(frame: &PastFrame, meeting: &Meeting) -> (f64, [f64; 3]) {
    let leg = &frame.legs[meeting.subject as usize];
    let share = f64::from(meeting.share);
    let origin = leg.origins[0].lerp(leg.origins[1], share);
    (
        leg.fractions[0] + share * (leg.fractions[1] - leg.fractions[0]),
        (origin + meeting.start.midpoint(meeting.end).as_dvec3()).into(),
    )
}

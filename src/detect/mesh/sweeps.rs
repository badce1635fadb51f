//! When two actors first touch during a motion.
//!
//! The CPU has cut the motion into legs, in which each vertex moves on a straight line (`plan/legs.rs`). The
//! descent asks when in a leg two boxes overlap, and drops what comes after a touch that is known. Pairs of
//! triangles are then advanced until they touch: see `shaders/mesh/advance.glsl`.

use super::containment::Containment;
use super::rounds::{ALL_LOTS, in_rounds};
use crate::detect::cull::bounds::start_batch;
use crate::detect::cull::descent::Descent;
use crate::detect::cull::pairs::{ON_A_LEG, root_pairs};
use crate::detect::frame::cast::Cast;
use crate::detect::frame::program::Program;
use crate::detect::frame::readback::PastFrame;
use crate::detect::resources::arguments::{List, Sweep};
use crate::detect::resources::constants::NONE;
use crate::detect::resources::kernels::{
    ADVANCE_TRIANGLES, CULL_MOVING, DESCRIBE_IMPACTS, PAIR_MOVING, SETTLE_LEGS, START_INSIDE,
};
use crate::detect::resources::lists::ListKind;
use crate::detect::resources::records::Meeting;
use crate::plan::frame::SWEEP_SHARE;
use crate::report::Impact;

const ROUNDS: &[u32] = &[0, 2, 12, 64, ALL_LOTS];

/// Raises `TOUCHED_IN_MOTION`, and reports each pair's first touch. `legs_row` has the legs' records.
pub(crate) fn find(
    program: &mut Program,
    cast: Cast,
    legs_row: u32,
    containment: Option<&Containment>,
    meetings: List,
) {
    let legs = &cast.plan.motions.legs;
    // In these passes the legs take the place of the pairs.
    let of_pairs = (program.push.pairs_row, program.push.flags_word);
    (program.push.pairs_row, program.push.flags_word) =
        (legs_row, program.zeroed_words(legs.len()));
    let sweep = Sweep {
        nearly: SWEEP_SHARE * cast.settings.precision,
        pair_flags_word: of_pairs.1,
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
        program.fill(&DESCRIBE_IMPACTS, sweep, touches, meetings);
        program.run(&SETTLE_LEGS, sweep, roots);
    }
    (program.push.pairs_row, program.push.flags_word) = of_pairs;
}

pub(crate) fn read(frame: &PastFrame, pair: u32, meeting: &Meeting) -> Impact {
    let (leg, share) = (
        &frame.legs[meeting.subject as usize],
        f64::from(meeting.share),
    );
    let origin = leg.origins[0].lerp(leg.origins[1], share);
    let [bone_a, bone_b] = frame.bones(pair, meeting);
    Impact {
        fraction: leg.fractions[0] + share * (leg.fractions[1] - leg.fractions[0]),
        point: (origin + meeting.start.midpoint(meeting.end).as_dvec3()).into(),
        normal: meeting.normal.into(),
        bone_a,
        bone_b,
        spots: (meeting.triangle_a != NONE).then(|| frame.spots(pair, meeting)),
    }
}

//! What makes a clean result too ugly to keep: how much less smooth it is, and how far it strays from the clip.

use glam::Vec3A;

use super::problem::Problem;
use crate::fix::geometry::pose::Pose;
use crate::fix::spline::Offsets;
use crate::fix::survey::{Survey, TICKS_IN_STEP, Tick};

/// In heights a second cubed. Any clip counts as having this much jerk, so that a still one may be mended too.
const STILL: f64 = 20.0;
/// What moves less than this is left out, since its jerk would hide that of the rest.
const UNMOVED: f32 = 1e-3;
/// A long clip is judged by the stretch that was changed, and half a second around it.
const MARGIN: Tick = 30 * TICKS_IN_STEP;

/// The root mean square of the third differences of the joints and the sections' centres, with some offsets
/// and the earlier ones, over that without any.
pub fn jerk_ratio(problem: &Problem, offsets: &Offsets) -> f64 {
    let (survey, total) = (problem.survey, problem.earlier.plus(offsets));
    let is_near = |&tick: &Tick| {
        problem
            .ticks
            .range(tick - MARGIN..=tick + MARGIN)
            .next()
            .is_some()
    };
    let steps = Vec::from_iter(
        survey
            .steps()
            .filter(is_near)
            .map(|tick| (tick, points(survey, tick, &total))),
    );
    let is_moved = |&point: &usize| {
        steps
            .iter()
            .any(|(_, all)| all[point][0].distance(all[point][1]) > UNMOVED)
    };
    let moved = Vec::from_iter((0..steps.first().map_or(0, |(_, all)| all.len())).filter(is_moved));
    let (mut sums, mut count) = ([0.0; 2], 0);
    let runs = steps.chunk_by(|one, next| next.0 - one.0 == TICKS_IN_STEP);
    for [(_, a), (_, b), (_, c), (_, d)] in runs.flat_map(|run| run.array_windows()) {
        for (side, sum) in sums.iter_mut().enumerate() {
            let third = |&point: &usize| {
                d[point][side] - a[point][side] + 3.0 * (b[point][side] - c[point][side])
            };
            *sum += f64::from(
                moved
                    .iter()
                    .map(|point| third(point).length_squared())
                    .sum::<f32>(),
            );
        }
        count += moved.len();
    }
    let mean = |sum: f64| sum / survey.step.powi(6) / count.max(1) as f64;
    let [before, after] = sums.map(|sum| (STILL * STILL + mean(sum)).sqrt());
    after / before
}

/// Each joint and each section's centre at a tick, without offsets and with.
fn points(survey: &Survey, tick: Tick, offsets: &Offsets) -> Vec<[Vec3A; 2]> {
    let (layout, frame) = (survey.layout, survey.frame(tick));
    let (before, after) = (
        Pose::new(layout, frame, &[]),
        Pose::new(layout, frame, &offsets.at(frame.clip_time)),
    );
    let joints = (frame.pivots.iter().enumerate())
        .map(|(joint, pivot)| (pivot.to_frame.translation, Some(joint)));
    let centres = (layout
        .members
        .iter()
        .filter(|member| member.mover.is_some()))
    .map(|member| {
        let vertices = &member.section.vertices;
        let some = (vertices.iter().step_by(vertices.len().div_ceil(8)))
            .map(|&vertex| before.vertex(member.actor, vertex));
        (
            some.clone().sum::<Vec3A>() / some.len() as f32,
            member.mover,
        )
    });
    (joints
        .chain(centres)
        .map(|(point, mover)| [point, after.delta(mover).transform_point3a(point)]))
    .collect()
}

/// How far some offsets, with the earlier ones, move any of the vertices that stand for all.
pub fn farthest_movement(problem: &Problem, offsets: &Offsets) -> f32 {
    let (layout, total) = (problem.survey.layout, problem.earlier.plus(offsets));
    let moves = problem.ticks.iter().flat_map(|&tick| {
        let frame = problem.survey.frame(tick);
        let (before, after) = (
            Pose::new(layout, frame, &[]),
            Pose::new(layout, frame, &total.at(frame.clip_time)),
        );
        (problem.weighed.0.iter()).map(move |&(actor, vertex)| {
            before
                .vertex(actor, vertex)
                .distance(after.vertex(actor, vertex))
        })
    });
    moves.fold(0.0, f32::max)
}

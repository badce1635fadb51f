//! How much less smooth some offsets make a clip.

use glam::Vec3A;

use crate::fix::geometry::pose::Pose;
use crate::fix::spline::Offsets;
use crate::fix::survey::{Survey, TICKS_IN_STEP};

/// In heights a second cubed. Any clip counts as having this much jerk, so that a still one may be mended too.
const STILL: f64 = 20.0;
/// What moves less than this is left out, since its jerk would hide that of the rest.
const UNMOVED: f32 = 1e-3;
/// A long clip is judged by the stretch that was changed, and this many steps around it.
const MARGIN_STEPS: usize = 30;

/// The root mean square of the third differences of the joints and the sections' centres, with offsets over without.
pub fn jerk_ratio(survey: &Survey, offsets: &Offsets) -> f64 {
    let layout = survey.layout;
    let mut steps = Vec::from_iter(survey.steps().map(|tick| {
        let frame = survey.frame(tick);
        let (before, after) = (
            Pose::new(layout, frame, &[]),
            Pose::new(layout, frame, &offsets.at(frame.clip_time)),
        );
        let joints = (frame.pivots.iter().enumerate())
            .map(|(joint, pivot)| (pivot.to_frame.translation, Some(joint)));
        let centres = layout
            .members
            .iter()
            .filter(|member| member.mover.is_some())
            .map(|member| {
                let vertices = &member.section.vertices;
                let some = vertices
                    .iter()
                    .step_by(vertices.len().div_ceil(8))
                    .map(|&vertex| before.vertex(member.actor, vertex));
                (
                    some.clone().sum::<Vec3A>() / some.len() as f32,
                    member.mover,
                )
            });
        Vec::from_iter(
            (joints.chain(centres))
                .map(|(point, mover)| [point, after.delta(mover).transform_point3a(point)]),
        )
    }));
    let is_moved = |[before, after]: &[Vec3A; 2]| before.distance(*after) > UNMOVED;
    let moved = Vec::from_iter(
        (0..steps[0].len()).filter(|&point| steps.iter().any(|step| is_moved(&step[point]))),
    );
    let is_changed = Vec::from_iter(steps.iter().map(|step| step.iter().any(is_moved)));
    let is_whole_loop = survey.is_loop
        && survey.ticks.end() / TICKS_IN_STEP
            == ((survey.span[1] - survey.span[0]) / survey.step).round() as i64;
    if is_whole_loop && steps.len() > 3 {
        // The loop goes on from where it has travelled to.
        let (first, last) = (steps[0].clone(), steps[steps.len() - 1].clone());
        for step in 1..3 {
            let on = |point: usize| {
                [0, 1].map(|side| steps[step][point][side] + last[point][side] - first[point][side])
            };
            steps.push((0..first.len()).map(on).collect());
        }
    }
    let (mut sums, mut count) = ([0.0; 2], 0);
    for (index, [a, b, c, d]) in steps.array_windows().enumerate() {
        let around = index.saturating_sub(MARGIN_STEPS)..is_changed.len().min(index + MARGIN_STEPS);
        for &point in moved
            .iter()
            .filter(|_| is_changed[around.clone()].contains(&true))
        {
            for (side, sum) in sums.iter_mut().enumerate() {
                let third =
                    d[point][side] - a[point][side] + 3.0 * (b[point][side] - c[point][side]);
                *sum += f64::from(third.length_squared());
            }
            count += 1;
        }
    }
    let [before, after] =
        sums.map(|sum| (STILL * STILL + sum / survey.step.powi(6) / count.max(1) as f64).sqrt());
    after / before
}

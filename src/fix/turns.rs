//! Describes offsets as the turns of bones.

use super::changes::Turn;
use super::spline::Offsets;
use super::survey::{Survey, TICKS_IN_STEP, Tick};
use crate::scan::{SourceFrames, Take};

/// A bone counts as turning while it does so by this many degrees.
const LEAST_DEGREES: f32 = 0.05;

/// The frame of a take that is nearest to a tick.
pub fn frame_at(survey: &Survey, take: &Take, tick: Tick) -> i64 {
    ((survey.seconds(tick) - take.seconds(0)) * take.fps()).round() as i64
}

/// The largest first. Their frames are those of the playing of the clip that holds a tick.
pub fn turns_of(survey: &Survey, (take, tick): (&Take, Tick), offsets: &Offsets) -> Vec<Turn> {
    let joints = 0..survey.layout.joints.all.len();
    let mut turns =
        Vec::from_iter(joints.filter_map(|joint| turn_of(survey, (take, tick), offsets, joint)));
    turns.sort_by(|one, other| other.degrees.total_cmp(&one.degrees));
    turns
}

pub fn moves_ends(survey: &Survey, offsets: &Offsets) -> bool {
    let mut ends = survey.span.into_iter().flat_map(|time| offsets.at(time));
    ends.any(|offset| offset.length().to_degrees() >= LEAST_DEGREES)
}

fn turn_of(
    survey: &Survey,
    (take, within): (&Take, Tick),
    offsets: &Offsets,
    joint: usize,
) -> Option<Turn> {
    let actor = &survey.layout.scene.actors[survey.layout.actor];
    let (skeleton, clip) = (&actor.model.data.skeleton, actor.playing()?);
    let length = survey.tick_at(survey.seconds(0) + survey.span[1] - survey.span[0]);
    let wraps = actor.looped && length > 0 && !(0..=length).contains(&within);
    let start = if wraps {
        within - within.rem_euclid(length)
    } else {
        0
    };
    let steps = || (start..=start + length).step_by(TICKS_IN_STEP as usize);
    let time_of = |tick: Tick| survey.span[0] + survey.seconds(tick) - survey.seconds(start);
    let degrees = |tick: Tick| offsets.of_joint(joint, time_of(tick)).length().to_degrees();
    let peak = steps().max_by(|&one, &other| degrees(one).total_cmp(&degrees(other)))?;
    let turning = Vec::from_iter(steps().filter(|&tick| degrees(tick) >= LEAST_DEGREES));
    let mut ends = [*turning.first()?, *turning.last()?];
    if offsets.knots.is_periodic && ends == [start, start + length] {
        let gaps = turning.array_windows().filter(|[one, next]| {
            survey.seconds(*next) - survey.seconds(*one) > offsets.knots.spacing
        });
        ends = gaps
            .max_by_key(|[one, next]| next - one)
            .map_or(ends, |&[last, first]| [first, last]);
    }

    let node = survey.layout.joints.all[joint].node;
    let rotation = skeleton
        .keyed(node, clip.channels_of(node), time_of(peak) as f32)
        .rotation;
    let axis = rotation.inverse() * offsets.of_joint(joint, time_of(peak)).normalize();
    let rounded = |number: f32, scale: f64| (f64::from(number) * scale).round() / scale;
    let own = |tick| Some(clip.source_frame(time_of(tick))?.round() as i64);
    let source_frames = || {
        Some(SourceFrames {
            fps: clip.frame_rate()?,
            first: own(ends[0])?,
            last: own(ends[1])?,
            worst: own(peak)?,
        })
    };
    Some(Turn {
        bone: skeleton.names[node].to_string(),
        degrees: rounded(degrees(peak), 1e2),
        axis: axis.to_array().map(|part| rounded(part, 1e3)),
        peak_frame: frame_at(survey, take, peak),
        first_frame: frame_at(survey, take, ends[0]),
        last_frame: frame_at(survey, take, ends[1]),
        source_frames: source_frames(),
    })
}

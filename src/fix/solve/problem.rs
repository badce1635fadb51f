//! All that stays fixed while one goal is solved for: which joints are free, when, and within which limits.

use std::collections::BTreeSet;

use glam::Vec3;

use super::anchors::Holds;
use super::freedom::Freedom;
use super::goal::{Goal, Obstacle};
use crate::fix::geometry::layout::PartPair;
use crate::fix::geometry::pose::Pose;
use crate::fix::spline::{Knots, Offsets};
use crate::fix::survey::{Survey, Tick};

/// Nothing changes further than this from a clash, in seconds.
pub const REACH_SECONDS: f64 = 0.5;
/// Unasked, a clip's first or last pose is kept where the clash is this many seconds from it.
const PIN_SECONDS: f64 = 0.15;
/// About this many vertices stand for all in the cost of a turn.
const WEIGHED_VERTICES: usize = 256;

#[derive(Clone, Copy)]
pub struct Limits {
    /// In radians.
    pub turn: f32,
    pub trunk_turn: f32,
    pub clearance: f32,
    /// How far a vertex may move.
    pub movement: f32,
    pub pins_ends: bool,
}

/// A take, with what has been mended in it so far.
#[derive(Clone, Copy)]
pub struct State<'a> {
    pub survey: &'a Survey<'a>,
    pub earlier: &'a Offsets,
    pub mended: &'a Goal,
    pub limits: Limits,
}

pub struct Problem<'a> {
    pub survey: &'a Survey<'a>,
    pub earlier: &'a Offsets,
    pub limits: Limits,
    pub goal: &'a Goal,
    mended: &'a Goal,
    pub holds: Holds,
    pub freedom: Freedom,
    /// The coefficients of the splines that may change, in order.
    pub coefficients: Vec<usize>,
    /// The times of those of the clip's ends that stay, though a free coefficient counts there.
    pub pins: Vec<f64>,
    /// The steps that those reach, and the goal's own ticks.
    pub ticks: BTreeSet<Tick>,
    /// The pairs of parts that a free joint lies between.
    pub pairs: Vec<PartPair>,
    /// Some vertices, each with its actor, and the share of the mended actor that each stands for.
    pub weighed: (Vec<(usize, u32)>, f64),
}

impl<'a> Problem<'a> {
    /// The joints between the goal's parts are free, and those between the parts of `blockers`.
    pub fn new(
        state: State<'a>,
        goal: &'a Goal,
        blockers: &BTreeSet<PartPair>,
        keeps_ends: bool,
    ) -> Result<Self, Obstacle> {
        let State {
            survey,
            earlier,
            mended,
            limits,
        } = state;
        let layout = survey.layout;
        let targets = BTreeSet::from_iter(goal.spans.keys().chain(mended.spans.keys()).copied());
        let holds = Holds::new(survey, &targets);
        let freedom = Freedom::new(layout, &free_joints(survey, goal, blockers, &holds)?);
        let pin_seconds = match (limits.pins_ends, keeps_ends) {
            (true, _) => 0.0,
            (_, true) => PIN_SECONDS,
            _ => f64::INFINITY,
        };
        let distance = distance_from(survey, goal);
        let coefficients = free_coefficients(survey, earlier.knots, &distance);
        if limits.pins_ends
            && survey
                .span
                .iter()
                .any(|&end| distance(end) < survey.step / 2.0)
        {
            return Err(Obstacle::PinnedEnd);
        }
        let pins = survey
            .span
            .into_iter()
            .filter(|&end| (pin_seconds..REACH_SECONDS).contains(&distance(end)));
        let is_reached = |&tick: &Tick| {
            let basis = earlier.knots.basis(survey.frame(tick).clip_time, 0);
            (basis.iter())
                .any(|(index, weight)| *weight > 1e-9 && coefficients.binary_search(index).is_ok())
        };

        let is_moved = |&pair: &PartPair| {
            let [one, other] = layout
                .movers_of(pair)
                .map(|mover| freedom.carriers_of(mover));
            one != other
        };
        let moving = (layout.members.iter()).filter(|member| member.mover.is_some());
        let mut vertices = Vec::from_iter(moving.flat_map(|member| {
            (member.section.vertices.iter()).map(|&vertex| (member.actor, vertex))
        }));
        vertices.sort_unstable();
        vertices.dedup();
        let stride = vertices.len().div_ceil(WEIGHED_VERTICES).max(1);
        let weighed = Vec::from_iter(vertices.into_iter().step_by(stride));
        let share = (weighed.len() as f64).recip();
        Ok(Self {
            ticks: survey
                .steps()
                .filter(is_reached)
                .chain(goal.ticks())
                .collect(),
            pairs: Vec::from_iter(BTreeSet::from_iter(
                (layout.meetings.keys().chain(layout.strict_meetings.keys()))
                    .copied()
                    .filter(is_moved),
            )),
            weighed: (weighed, share),
            pins: pins.collect(),
            survey,
            earlier,
            limits,
            goal,
            mended,
            holds,
            freedom,
            coefficients,
        })
    }

    /// In radians.
    pub fn most_turn(&self, joint: usize) -> f32 {
        match self.survey.layout.joints.all[joint].is_trunk {
            true => self.limits.trunk_turn,
            false => self.limits.turn,
        }
    }

    /// Whether two parts are to be kept apart at a tick, though they may have crossed there.
    pub fn forbids(&self, tick: Tick, pair: PartPair) -> bool {
        self.goal.forbids(tick, pair) || self.mended.forbids(tick, pair)
    }

    /// A tick's frame with some offsets, which is strict about the pairs that are to be kept apart there.
    pub fn pose(&self, tick: Tick, offsets: &[Vec3]) -> Pose<'a> {
        let pairs = self
            .goal
            .spans
            .keys()
            .chain(self.mended.spans.keys())
            .copied();
        Pose::new(self.survey.layout, self.survey.frame(tick), offsets)
            .strict_about(pairs.filter(|&pair| self.forbids(tick, pair)))
    }

    /// How long their crossing may be.
    pub fn allowance(&self, tick: Tick, pair: PartPair) -> f32 {
        if self.forbids(tick, pair) {
            0.0
        } else {
            self.survey.allowance(tick, pair)
        }
    }
}

fn free_joints(
    survey: &Survey,
    goal: &Goal,
    blockers: &BTreeSet<PartPair>,
    holds: &Holds,
) -> Result<BTreeSet<usize>, Obstacle> {
    let (layout, joints) = (survey.layout, survey.layout.joints);
    let between = |pair: PartPair| {
        (joints.between(layout.movers_of(pair))).filter(|&joint| !joints.all[joint].is_root)
    };
    for &pair in goal.crossings.keys() {
        if between(pair).next().is_none() {
            return Err(Obstacle::NoJoint);
        } else if between(pair).all(|joint| joints.all[joint].is_locked) {
            return Err(Obstacle::Locks);
        }
    }
    let pairs = goal.crossings.keys().chain(blockers);
    let mut free = BTreeSet::from_iter(pairs.flat_map(|&pair| between(pair)));
    free.retain(|&joint| !joints.all[joint].is_locked);
    // The other arm must be free to follow a grip, and a leg to keep its foot where it is.
    for &grip in &holds.grips {
        if between(grip).any(|joint| free.contains(&joint)) {
            free.extend(between(grip));
        }
    }
    for foot in holds.feet(layout) {
        let line = Vec::from_iter(joints.line(foot));
        let top = line.iter().rposition(|joint| free.contains(joint));
        free.extend(&line[..top.unwrap_or(0)]);
    }
    free.retain(|&joint| !joints.all[joint].is_locked);
    Ok(free)
}

/// The seconds from a time of the clip to the nearest at which the goal crosses.
fn distance_from(survey: &Survey, goal: &Goal) -> impl Fn(f64) -> f64 {
    let [start, end] = survey.span;
    let mut clashing = Vec::from_iter(
        goal.ticks()
            .into_iter()
            .map(|tick| survey.frame(tick).clip_time),
    );
    if survey.is_loop {
        let around = |&time: &f64| [time - (end - start), time, time + (end - start)];
        clashing = clashing.iter().flat_map(around).collect();
    }
    clashing.sort_by(f64::total_cmp);
    move |time: f64| {
        let next = clashing.partition_point(|&clash| clash < time);
        let near = &clashing[next.saturating_sub(1)..clashing.len().min(next + 1)];
        near.iter()
            .map(|clash| (clash - time).abs())
            .fold(f64::MAX, f64::min)
    }
}

/// Those that count at no step that is out of the goal's reach.
fn free_coefficients(survey: &Survey, knots: Knots, distance: impl Fn(f64) -> f64) -> Vec<usize> {
    let [start, end] = survey.span;
    let steps = ((end - start) / survey.step).round() as usize;
    let times = (0..=steps).map(|step| start + step as f64 * survey.step);
    let far = times.filter(|&time| distance(time) > REACH_SECONDS - survey.step / 2.0);

    let mut is_free = vec![true; knots.count()];
    for (index, weight) in far.flat_map(|time| knots.basis(time, 0)) {
        is_free[index] &= weight < 1e-9;
    }
    (0..knots.count()).filter(|&index| is_free[index]).collect()
}

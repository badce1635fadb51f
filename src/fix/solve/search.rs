//! Chooses one side for a whole goal, and finds clean poses on it.
//!
//! In some frames the crossing is moved in many directions, through the cheapest inverse of its Jacobian, until
//! the parts are apart. The cheapest steady path through those poses is then found as by Viterbi.

use std::collections::BTreeMap;

use glam::Vec3A;
use nalgebra::{DMatrix, Matrix3, Matrix3xX};
use rayon::prelude::*;

use super::freedom::{Angles, column_of};
use super::problem::Problem;
use super::sample::Sample;
use crate::fix::geometry::layout::{PartId, PartPair};
use crate::fix::geometry::pose::Pose;
use crate::fix::survey::Tick;

const DIRECTIONS: usize = 42;
/// Only the cheapest of a frame are tested for what else they cross.
const MOST_CANDIDATES: usize = 28;
/// Shares of the height.
const DISTANCES: [f64; 11] = [
    0.004, 0.008, 0.014, 0.023, 0.035, 0.05, 0.075, 0.11, 0.16, 0.23, 0.33,
];
/// Of each run of crossing frames, about this many are searched, but no fewer than one in this many seconds.
const FRAMES_OF_A_RUN: usize = 8;
const LONGEST_GAP: f64 = 0.12;
/// A change of angles over this many seconds costs as much as holding them for that long.
const STEADINESS: f64 = 0.2;
/// How many times dearer a pose is for each height of crossing that it adds elsewhere.
const CLASH_PENALTY: f64 = 20.0;
/// A candidate may pass the limit of a turn by this factor, since refining shares the turn out.
const TURN_SLACK: f32 = 1.5;
/// How many times dearer a pose is for lying where an earlier path did.
const REPEAT_PENALTY: f64 = 30.0;

/// The nearest clean pose in one direction.
struct Candidate {
    angles: Angles,
    /// The same, in coordinates in which their cost is their squared length.
    whitened: Angles,
    direction: Vec3A,
    cost: f64,
}

pub struct Search {
    /// Each searched tick that has candidates, with its time in seconds.
    frames: Vec<(Tick, f64, Vec<Candidate>)>,
}

/// The directions that earlier paths took at each tick.
pub type Tried = BTreeMap<Tick, Vec<Vec3A>>;

impl Search {
    pub fn new(problem: &Problem, samples: &[Sample]) -> Self {
        let survey = problem.survey;
        let crossings =
            (problem.goal.crossings.iter()).filter(|(pair, _)| pair[1] != PartId::FLOOR);

        let is_crossing = |sample: &&Sample| {
            crossings
                .clone()
                .any(|(_, ticks)| ticks.contains(&sample.tick))
        };
        let crossing = Vec::from_iter(samples.iter().filter(is_crossing));
        let apart =
            |one: &Sample, next: &Sample| survey.seconds(next.tick) - survey.seconds(one.tick);
        let mut chosen = Vec::<&Sample>::new();
        for run in crossing.chunk_by(|one, next| apart(one, next) < 1.5 * survey.step) {
            let stride = (run.len() / FRAMES_OF_A_RUN)
                .clamp(1, (LONGEST_GAP / survey.step).max(1.0) as usize);
            chosen.extend(
                run.iter()
                    .skip((run.len() - 1) % stride / 2)
                    .step_by(stride),
            );
        }
        let mean = chosen
            .iter()
            .map(|sample| &sample.metric / chosen.len() as f64);
        let Some(whitening) = mean
            .reduce(|sum, one| sum + one)
            .and_then(|mean| mean.cholesky())
        else {
            return Self { frames: Vec::new() };
        };
        let whitening = whitening.l().transpose();
        let frames = chosen.par_iter().map(|sample| {
            let found = candidates(problem, sample, &whitening);
            (sample.tick, survey.seconds(sample.tick), found)
        });
        Self {
            frames: frames.filter(|(.., found)| !found.is_empty()).collect(),
        }
    }

    /// The angles at each searched tick of the cheapest path that avoids those tried. It adds its own to them.
    pub fn next_path(&self, tried: &mut Tried) -> Vec<(Tick, Angles)> {
        // For each frame and candidate: the cost of the best path that ends there, and where that came from.
        let mut table: Vec<Vec<(f64, usize)>> = Vec::new();
        for (index, (tick, seconds, candidates)) in self.frames.iter().enumerate() {
            let gap_to = |other: Option<usize>| {
                (other.and_then(|other| self.frames.get(other)))
                    .map_or(f64::MAX, |(_, other, _)| (seconds - other).abs())
            };
            let gaps = [gap_to(index.checked_sub(1)), gap_to(Some(index + 1))];
            let own_seconds: f64 = gaps.iter().map(|gap| gap.min(STEADINESS) / 2.0).sum();
            let best_to = |to: &Candidate| {
                let repeats = (tried.get(tick).into_iter().flatten())
                    .map(|way| f64::from(way.dot(to.direction).max(0.0).powi(4)));
                let own = own_seconds * to.cost * (1.0 + REPEAT_PENALTY * repeats.sum::<f64>());
                let Some(before) = table.last() else {
                    return (own, 0);
                };
                let arrivals =
                    (self.frames[index - 1].2.iter().zip(before)).map(|(from, (so_far, _))| {
                        so_far
                            + own
                            + STEADINESS.powi(2) / gaps[0]
                                * (&to.whitened - &from.whitened).norm_squared()
                    });
                cheapest(arrivals)
            };
            table.push(candidates.iter().map(best_to).collect());
        }
        let mut choice = table
            .last()
            .map_or(0, |last| cheapest(last.iter().map(|entry| entry.0)).1);
        let mut path = Vec::new();
        for ((tick, _, candidates), entries) in self.frames.iter().zip(&table).rev() {
            path.push((*tick, candidates[choice].angles.clone()));
            tried
                .entry(*tick)
                .or_default()
                .push(candidates[choice].direction);
            choice = entries[choice].1;
        }
        path.reverse();
        path
    }
}

/// The clean angles that are nearest to a sample's own, whatever their side.
pub fn nearest_way_out(problem: &Problem, sample: &Sample) -> Option<Angles> {
    let found = candidates(problem, sample, &sample.metric).into_iter();
    found
        .min_by(|one, other| one.cost.total_cmp(&other.cost))
        .map(|nearest| nearest.angles)
}

/// The least of some costs, with its index.
fn cheapest(costs: impl Iterator<Item = f64>) -> (f64, usize) {
    (costs
        .zip(0..)
        .min_by(|one, other| one.0.total_cmp(&other.0)))
    .unwrap_or_default()
}

/// A sign for each pair, such that a part that is in several is always pushed the same way.
fn sides(mut open: Vec<PartPair>) -> BTreeMap<PartPair, f32> {
    let (mut of_part, mut of_pair) = (BTreeMap::<PartId, f32>::new(), BTreeMap::new());
    while !open.is_empty() {
        let sign_of = |[one, other]: &PartPair| {
            (of_part.get(one).copied()).or(of_part.get(other).map(|sign| -sign))
        };
        let pair = open.remove(
            open.iter()
                .position(|pair| sign_of(pair).is_some())
                .unwrap_or(0),
        );
        let sign = sign_of(&pair).unwrap_or(1.0);
        of_part.entry(pair[0]).or_insert(sign);
        of_part.entry(pair[1]).or_insert(-sign);
        of_pair.insert(pair, sign);
    }
    of_pair
}

fn candidates(problem: &Problem, sample: &Sample, whitening: &DMatrix<f64>) -> Vec<Candidate> {
    let (layout, start) = (problem.survey.layout, &sample.angles);
    let signs = sides(
        problem
            .goal
            .crossings
            .keys()
            .copied()
            .filter(|pair| pair[1] != PartId::FLOOR)
            .collect(),
    );
    let pairs = Vec::from_iter(
        signs
            .keys()
            .filter(|&&pair| problem.goal.forbids(sample.tick, pair)),
    );
    let pose = sample.pose(problem, start);
    let velocities = (problem.freedom).velocities(&pose, &sample.offsets(problem, start));
    let curves = pose.curves(pairs.iter().copied());
    if curves.is_empty() {
        return Vec::new();
    }
    let total: f32 = curves.values().map(|curve| curve.length).sum();
    let mut jacobian = Matrix3xX::zeros(start.len());
    for (pair, curve) in &curves {
        let ([one, other], share) = (layout.movers_of(*pair), signs[pair] * curve.length / total);
        jacobian += velocities.jacobian(curve.centre, &[(one, share), (other, -share)]);
    }
    let metric = &sample.metric + sample.anchor_cost(problem).0;
    let inverse = metric.clone().cholesky().and_then(|factor| {
        let pulls = factor.solve(&jacobian.transpose());
        let mobility = &jacobian * &pulls;
        // A hinge alone cannot move a point in every direction.
        Some(pulls * (mobility + Matrix3::identity() * 1e-3 * mobility.trace()).try_inverse()?)
    });
    let Some(inverse) = inverse else {
        return Vec::new();
    };

    let is_allowed = |angles: &Angles| {
        (sample.offsets(problem, angles).iter())
            .all(|offset| offset.length() < TURN_SLACK * problem.limits.turn)
    };
    let nearest_clean = |direction: Vec3A| {
        let unit = &inverse * column_of(direction);
        let steps = DISTANCES
            .iter()
            .map(|&distance| start + &unit * distance)
            .take_while(is_allowed);
        let mut poses = steps.map(|angles| (sample.pose(problem, &angles), angles));
        let (pose, angles) =
            poses.find(|(pose, _)| !pairs.iter().any(|&&pair| pose.crosses(pair)))?;
        let change = &angles - start;
        Some((change.dot(&(&metric * &change)), direction, pose, angles))
    };
    let mut found = Vec::from_iter(
        (0..DIRECTIONS)
            .map(spiral_direction)
            .filter_map(nearest_clean),
    );
    found.sort_by(|one, other| one.0.total_cmp(&other.0));
    found.truncate(MOST_CANDIDATES);
    let candidate = |(cost, direction, pose, angles): (f64, _, Pose, Angles)| {
        let excess = (pose.curves(&problem.pairs).into_iter())
            .map(|(pair, curve)| (curve.length - problem.allowance(sample.tick, pair)).max(0.0));
        Candidate {
            whitened: whitening * &angles,
            cost: cost * (1.0 + CLASH_PENALTY * f64::from(excess.sum::<f32>())),
            angles,
            direction,
        }
    };
    found.into_iter().map(candidate).collect()
}

/// One of the directions, which a Fibonacci spiral spreads evenly over the sphere.
fn spiral_direction(index: usize) -> Vec3A {
    let height = 1.0 - (2 * index + 1) as f32 / DIRECTIONS as f32;
    let golden_angle = std::f32::consts::PI * (3.0 - 5_f32.sqrt());
    let ((sine, cosine), radius) = (
        (golden_angle * index as f32).sin_cos(),
        (1.0 - height * height).sqrt(),
    );
    Vec3A::new(radius * cosine, height, radius * sine)
}

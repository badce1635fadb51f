//! Goes from a path of clean poses to the least smooth offsets that are clean throughout.

use std::collections::{BTreeMap, BTreeSet};

use nalgebra::DMatrix;
use rayon::prelude::*;

use super::freedom::Angles;
use super::goal::Obstacle;
use super::looks::{farthest_movement, jerk_ratio};
use super::problem::Problem;
use super::programme::Programme;
use super::sample::Sample;
use super::search::nearest_way_out;
use crate::fix::geometry::layout::PartPair;

use crate::fix::spline::Offsets;
use crate::fix::survey::{Tick, is_step};

const MOST_ROUNDS: usize = 40;
/// It gives up after this many rounds in which the faults have not shrunk to this share of their least.
const PATIENCE: (usize, f32) = (5, 0.8);
/// A clean round that saves less than this share of the cost is the last.
const SETTLED: f64 = 0.08;
/// After the first clean round, this many more may try to do better.
const POLISHING_ROUNDS: usize = 6;
/// A movement that takes about this many seconds costs as much for its acceleration, and for its jerk, as for its size.
const SMOOTHING_SECONDS: f64 = 0.045;
/// While the jerk grows by more than the first factor, that time is lengthened. Past the second, a result is too ugly to keep.
const JERK: [f64; 2] = [1.1, 1.28];
const MOST_SMOOTHING_SECONDS: f64 = 0.15;
/// What a change from the last round costs. It keeps a round near where its constraints were linearised.
const DAMPING: f64 = 0.15;
/// A round that makes the faults no smaller has the next damped this many times as much.
const MORE_DAMPING: f64 = 4.0;
/// So much of the damping is for the angles themselves, since a twist moves little and is far from linear.
const ANGLE_DAMPING: f64 = 2e-3;
/// In a round, this many samples that know no clean pose are searched.
const MOST_RESCUES: usize = 3;
/// What a radian costs at a pinned end, or of a stilled joint. It leaves less than a thousandth of a degree.
const PIN_COST: f64 = 1e4;
/// The solver meets a limit only so nearly.
const TURN_SHARE: f32 = 0.995;

/// A joint that turns by less than this many radians, and this share of the largest turn, is tried without.
const SLIGHT_TURN: (f32, f32) = (0.04, 0.2);
/// Each joint that turns makes a solution this many times as dear.
const JOINT_COST: f64 = 1.1;

/// Offsets to add to the earlier ones.
#[derive(Clone)]
pub struct Solution {
    pub offsets: Offsets,
    /// The vertices' movement, squared and summed over time, and more for each joint.
    cost: f64,
    jerk: f64,
    is_tight: bool,
}

impl Solution {
    fn beats(&self, other: &Self) -> bool {
        let rank = |one: &Self| (one.jerk.max(JERK[0]), one.is_tight, one.cost);
        rank(self) < rank(other)
    }
}

pub struct Refiner<'a> {
    problem: &'a Problem<'a>,
    /// By tick.
    pub samples: Vec<Sample>,
    /// The angles of each free coefficient.
    solution: Vec<Angles>,
    smoothing: f64,
    damping: f64,
    /// The joints that have reached the limit of a turn. Only they are constrained by it.
    limited: BTreeSet<usize>,
    /// Those that are kept still, since they did little.
    stilled: BTreeSet<usize>,
    rounds: usize,
}

impl<'a> Refiner<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Self {
        Self {
            problem,
            samples: (problem.ticks.par_iter())
                .map(|&tick| Sample::new(problem, tick))
                .collect(),
            solution: vec![problem.freedom.zero(); problem.coefficients.len()],
            smoothing: SMOOTHING_SECONDS,
            damping: 0.0,
            limited: BTreeSet::new(),
            stilled: BTreeSet::new(),
            rounds: 0,
        }
    }

    /// Has each sample try the poses of a path that lie next to it in time.
    pub fn follow(&mut self, path: &[(Tick, Angles)]) {
        for sample in &mut self.samples {
            let next = path.partition_point(|&(tick, _)| tick < sample.tick);
            let around = &path[next.saturating_sub(1)..path.len().min(next + 1)];
            if let [(before, from), (after, to)] = around {
                let share = (sample.tick - before) as f64 / (after - before) as f64;
                sample.hints.push(from.lerp(to, share));
            }
            sample
                .hints
                .extend(around.iter().map(|(_, angles)| angles.clone()));
        }
        self.advance();
    }

    /// Solves until every sample is clean, and every one of the `finer` ticks. `proceed` is asked before each round.
    pub fn run<E>(
        &mut self,
        finer: &[Tick],
        proceed: &mut impl FnMut() -> Result<(), E>,
    ) -> Result<Result<Solution, Obstacle>, E> {
        self.stilled.clear();
        let (mut best, mut polished) = (None::<Solution>, 0);
        let (mut least_faults, mut stalled, mut last_cost) = (f32::MAX, 0, f64::MAX);
        while self.rounds < MOST_ROUNDS && stalled < PATIENCE.0 && polished < POLISHING_ROUNDS {
            proceed()?;
            self.rounds += 1;
            // An earlier goal's turns may have cleared this one too.
            let is_cleared = self.rounds == 1 && self.is_clean(finer);
            if is_cleared {
                return Ok(Ok(Solution {
                    offsets: self.offsets(),
                    cost: 0.0,
                    jerk: 1.0,
                    is_tight: false,
                }));
            }
            if !self.solve() {
                break;
            }
            self.advance();
            let (faults, cost): (f32, _) = (self.faults().values().sum(), self.cost());
            let is_settled = (last_cost - cost).abs() < SETTLED * cost;
            (last_cost, polished) = (cost, polished + usize::from(best.is_some()));
            if faults > 0.0 {
                stalled = if faults < PATIENCE.1 * least_faults {
                    0
                } else {
                    stalled + 1
                };
                self.damping = DAMPING.max(
                    self.damping
                        * if faults < least_faults {
                            0.5
                        } else {
                            MORE_DAMPING
                        },
                );
                least_faults = least_faults.min(faults);
                continue;
            }
            (least_faults, stalled, self.damping) = (f32::MAX, 0, DAMPING);
            let offsets = self.offsets();
            let jerk = jerk_ratio(self.problem, &offsets);
            if self.add_faulty(finer) {
                continue;
            }
            let peaks = offsets.peaks();
            let cost =
                cost * JOINT_COST.powi(peaks.iter().filter(|&&peak| peak > 0.0).count() as i32);
            let has_stilled = best.is_none() && self.still_slight_joints(&peaks);
            let is_tight = self
                .samples
                .iter()
                .any(|sample| sample.is_tight(self.problem));
            let found = Solution {
                offsets,
                cost,
                jerk,
                is_tight,
            };
            best = Some(best.filter(|best| best.beats(&found)).unwrap_or(found));
            if jerk > JERK[0] && self.smoothing < MOST_SMOOTHING_SECONDS {
                (self.smoothing, polished) = (1.5 * self.smoothing, 0);
            } else if is_settled && !has_stilled && !is_tight {
                break;
            }
        }
        Ok(match best {
            Some(best) if best.jerk > JERK[1] => Err(Obstacle::Jerk),
            Some(best)
                if farthest_movement(self.problem, &best.offsets)
                    > self.problem.limits.movement =>
            {
                Err(Obstacle::Movement)
            }
            Some(best) => Ok(best),
            None => Err(self.obstacle()),
        })
    }

    /// Whether nothing is wrong with the present angles, at the samples or at some more ticks.
    fn is_clean(&mut self, finer: &[Tick]) -> bool {
        self.faults().is_empty() && !self.add_faulty(finer)
    }

    /// The poses that its rounds have tested, times their axes. Unlike a time, it is the same in every run.
    pub fn work(&self) -> usize {
        self.rounds * self.samples.len() * self.problem.freedom.axes.len()
    }

    /// Looks at a tick from now on, and holds two parts there more firmly as they were.
    pub fn beware(&mut self, tick: Tick, pair: PartPair) {
        let (problem, index) = (self.problem, self.insert(tick));
        let sample = &mut self.samples[index];
        let pose = sample.pose(problem, &sample.angles);
        sample.stiffen(problem, pair, &pose);
    }

    /// The pairs that were not to be mended, and that cross as things stand.
    pub fn blockers(&self) -> BTreeSet<PartPair> {
        let pair_of = |obstacle| match obstacle {
            Obstacle::NewClash(pair) => Some(pair),
            _ => None,
        };
        self.faults().into_keys().filter_map(pair_of).collect()
    }

    /// It says whether there were any.
    fn still_slight_joints(&mut self, peaks: &[f32]) -> bool {
        let slight = SLIGHT_TURN
            .0
            .min(SLIGHT_TURN.1 * peaks.iter().copied().fold(0.0, f32::max));
        self.stilled = (0..peaks.len())
            .filter(|&joint| peaks[joint] > 0.0 && peaks[joint] < slight)
            .collect();
        !self.stilled.is_empty()
    }

    fn faults(&self) -> BTreeMap<Obstacle, f32> {
        let mut sums = BTreeMap::new();
        for &(obstacle, size) in self.samples.iter().flat_map(|sample| &sample.faults) {
            *sums.entry(obstacle).or_default() += size;
        }
        sums
    }

    /// Where constraints contradict each other all of them give, so the goal's own crossing says least about why.
    fn obstacle(&self) -> Obstacle {
        let is_at_limit = !self.joints_past(0.95).is_empty();
        let others = self
            .faults()
            .into_iter()
            .filter(|&(obstacle, _)| obstacle != Obstacle::NoRoom);
        match others.max_by(|one, other| one.1.total_cmp(&other.1)) {
            _ if is_at_limit => Obstacle::TurnLimit,
            Some((obstacle, _)) => obstacle,
            None => Obstacle::NoRoom,
        }
    }

    fn angles_at(&self, clip_time: f64) -> Angles {
        let mut angles = self.problem.freedom.zero();
        for (coefficient, weight) in self.problem.earlier.knots.basis(clip_time, 0) {
            if let Ok(place) = self.problem.coefficients.binary_search(&coefficient) {
                angles.axpy(weight, &self.solution[place], 1.0);
            }
        }
        angles
    }

    fn offsets(&self) -> Offsets {
        let Problem {
            earlier,
            freedom,
            coefficients,
            survey,
            ..
        } = self.problem;
        let mut offsets = Offsets::zero(earlier.knots, survey.layout.joints.all.len());
        for (&coefficient, angles) in coefficients.iter().zip(&self.solution) {
            offsets.coefficients[coefficient] =
                freedom.offsets(&offsets.coefficients[coefficient], angles);
        }
        offsets
    }

    fn cost(&self) -> f64 {
        let steps = self.samples.iter().filter(|sample| is_step(sample.tick));
        let squares = steps.map(|sample| sample.angles.dot(&(&sample.metric * &sample.angles)));
        squares.sum::<f64>() * self.problem.survey.step
    }

    /// Gives each sample the present solution. One that knows no clean pose borrows its neighbours'.
    fn advance(&mut self) {
        for index in 0..self.samples.len() {
            if !self.samples[index].faults.is_empty() {
                self.borrow_hints(index);
            }
        }
        let lost =
            Vec::from_iter((0..self.samples.len()).filter(|&index| self.samples[index].is_lost));
        for &index in lost
            .iter()
            .step_by(lost.len().div_ceil(MOST_RESCUES).max(1))
        {
            let found = nearest_way_out(self.problem, &self.samples[index]);
            self.samples[index].hints.extend(found);
        }
        let angles = Vec::from_iter(
            self.samples
                .iter()
                .map(|sample| self.angles_at(sample.clip_time)),
        );
        (self.samples.par_iter_mut().zip(angles))
            .for_each(|(sample, angles)| sample.advance(self.problem, angles));
    }

    fn borrow_hints(&mut self, index: usize) {
        let around = [index.checked_sub(1), Some(index + 1)]
            .into_iter()
            .flatten();
        let neighbours = around.filter_map(|index| self.samples.get(index));
        self.samples[index].hints = neighbours.flat_map(Sample::clean_angles).cloned().collect();
    }

    /// The index of a tick's sample, which is made if there is none.
    fn insert(&mut self, tick: Tick) -> usize {
        let found = self
            .samples
            .binary_search_by_key(&tick, |sample| sample.tick);
        found.unwrap_or_else(|index| {
            self.samples.insert(index, Sample::new(self.problem, tick));
            self.borrow_hints(index);
            let angles = self.angles_at(self.samples[index].clip_time);
            self.samples[index].advance(self.problem, angles);
            index
        })
    }

    /// Makes samples of those ticks at which something crosses that may not, and says whether there were any.
    fn add_faulty(&mut self, ticks: &[Tick]) -> bool {
        let (problem, offsets) = (self.problem, self.problem.earlier.plus(&self.offsets()));
        let is_faulty = |&tick: &Tick| {
            let pose = problem.pose(tick, &offsets.at(problem.survey.frame(tick).clip_time));
            (pose.curves(&problem.pairs).iter())
                .any(|(&pair, curve)| curve.length > problem.allowance(tick, pair))
        };
        let faulty: Vec<_> = ticks.par_iter().copied().filter(is_faulty).collect();
        faulty.iter().for_each(|&tick| _ = self.insert(tick));
        !faulty.is_empty()
    }

    /// Solves a round's programme, and again if more joints reach the limit. It says whether that has worked.
    fn solve(&mut self) -> bool {
        let (problem, mut programme) = (self.problem, self.programme());
        let mut constrained = BTreeSet::new();
        loop {
            for &joint in &(&self.limited - &constrained) {
                let own =
                    (problem.freedom.axes.iter().enumerate()).filter(|(_, axis)| axis.0 == joint);
                let axes = Vec::from_iter(own.map(|(index, axis)| (index, axis.1)));
                for (place, &coefficient) in problem.coefficients.iter().enumerate() {
                    let earlier = problem.earlier.coefficients[coefficient][joint];
                    programme.add_ball(
                        place,
                        &axes,
                        earlier,
                        TURN_SHARE * problem.most_turn(joint),
                    );
                }
                constrained.insert(joint);
            }
            let Some(solution) = programme.solve() else {
                return false;
            };
            let is_free = self.per_axis(|joint| !self.stilled.contains(&joint));
            self.solution = solution
                .iter()
                .map(|angles| angles.component_mul(&is_free))
                .collect();
            let over = self.joints_past(1.0);
            if over.is_subset(&self.limited) {
                return over.is_empty();
            }
            self.limited.extend(over);
        }
    }

    /// One for each axis of the joints that pass a test, and zero for the others.
    fn per_axis(&self, test: impl Fn(usize) -> bool) -> Angles {
        let axes = self.problem.freedom.axes.iter();
        Angles::from_iterator(axes.len(), axes.map(|&(joint, _)| f64::from(test(joint))))
    }

    /// Those of the free joints that turn by more than this share of their limit.
    fn joints_past(&self, share: f32) -> BTreeSet<usize> {
        let total = self.problem.earlier.plus(&self.offsets());
        let peaks = total.peaks();
        let free = self.problem.freedom.axes.iter().map(|&(joint, _)| joint);
        free.filter(|&joint| peaks[joint] > share * self.problem.most_turn(joint))
            .collect()
    }

    fn programme(&self) -> Programme<'a> {
        let (problem, knots) = (self.problem, self.problem.earlier.knots);
        let mut programme = Programme::new(&problem.coefficients, problem.freedom.axes.len());
        let (seconds, axes) = (problem.survey.step, problem.freedom.axes.len());
        let stilled = DMatrix::from_diagonal(&self.per_axis(|joint| self.stilled.contains(&joint)));
        for &coefficient in &problem.coefficients {
            programme.add_squares(&stilled, &[([(coefficient, 0.25); 4], PIN_COST)]);
        }
        for &end in &problem.pins {
            programme.add_squares(
                &DMatrix::identity(axes, axes),
                &[(knots.basis(end, 0), PIN_COST)],
            );
        }
        for sample in &self.samples {
            let basis = |derivative| knots.basis(sample.clip_time, derivative);
            let (anchors, slope) = sample.anchor_cost(problem);
            programme.add_squares(&anchors, &[(basis(0), seconds)]);
            programme.add_slope(&(slope * seconds), basis(0));
            if is_step(sample.tick) {
                let weights = [
                    (0, 1.0),
                    (2, self.smoothing.powi(4)),
                    (3, self.smoothing.powi(6)),
                ];
                let bases =
                    weights.map(|(derivative, weight)| (basis(derivative), weight * seconds));
                programme.add_squares(&sample.metric, &bases);
                let mut damping = &sample.metric * self.damping;
                damping.set_diagonal(&damping.diagonal().add_scalar(ANGLE_DAMPING * self.damping));
                programme.add_squares(&damping, &[(basis(0), seconds)]);
                programme.add_slope(&(damping * &sample.angles * -seconds), basis(0));
            }
            (sample.rows(problem).iter()).for_each(|row| programme.add_row(row, basis(0)));
        }
        programme
    }
}

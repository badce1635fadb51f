//! Mends the goals of one take, each on top of those before it.

use std::collections::BTreeSet;

use super::check::Checker;
use super::keys::with_offsets;
use super::solve::goal::{Goal, Obstacle};
use super::solve::problem::{Limits, Problem, State};
use super::solve::refine::{Refiner, Solution};
use super::solve::search::{Search, Tried};
use super::spline::{Knots, Offsets};
use super::survey::{Survey, TICKS_IN_STEP, Tick, steps_around};
use crate::World;
use crate::error::{Error, Result};
use crate::model::clip::Clip;

/// Each takes another side, or frees more joints.
const MOST_ATTEMPTS: usize = 5;
/// From the third on, an attempt is made only while those before it have done less [work](Refiner::work) than this.
const MOST_WORK: usize = 40_000;
/// Once a take's failures have done this much work for each of its steps, a goal gets only one attempt.
const MOST_WASTE: usize = 1_000;
/// How often a solution may be sent back by the GPU's check.
const MOST_CHECKS: usize = 3;

pub struct Mender<'a> {
    survey: &'a Survey<'a>,
    limits: Limits,
    offsets: Offsets,
    mended: Goal,
    checker: Checker,
    waste: usize,
}

impl<'a> Mender<'a> {
    pub fn new(survey: &'a Survey<'a>, limits: Limits) -> Self {
        let knots = Knots::new(survey.span, survey.is_loop);
        Self {
            survey,
            limits,
            offsets: Offsets::zero(knots, survey.layout.joints.all.len()),
            mended: Goal::default(),
            checker: Checker::default(),
            waste: 0,
        }
    }

    /// The offsets that it has added for a goal. Where it fails, nothing has changed.
    pub fn mend<E: From<Error>>(
        &mut self,
        world: &mut World,
        goal: &Goal,
        proceed: &mut impl FnMut() -> Result<(), E>,
    ) -> Result<Result<Offsets, Obstacle>, E> {
        let state = State {
            survey: self.survey,
            earlier: &self.offsets,
            mended: &self.mended,
            limits: self.limits,
        };
        let (mut blockers, mut tried) = (BTreeSet::new(), Tried::new());
        let (mut nearest, mut work) = (Obstacle::NoJoint, 0);
        for attempt in 0..MOST_ATTEMPTS {
            let problem = match Problem::new(state, goal, &blockers, attempt == 0) {
                Ok(problem) => problem,
                Err(obstacle) => return Ok(Err(obstacle)),
            };
            proceed()?;
            let mut refiner = Refiner::new(&problem);
            let mut tried_now = tried.clone();
            let search = Search::new(&problem, &refiner.samples);

            refiner.follow(&search.next_path(&mut tried_now));
            let obstacle =
                match solve_and_check(world, &mut self.checker, (&problem, &mut refiner), proceed)?
                {
                    Ok(Solution { offsets, .. }) => {
                        self.offsets = self.offsets.plus(&offsets);
                        self.mended.absorb(goal);
                        return Ok(Ok(offsets));
                    }
                    Err(obstacle) => obstacle,
                };
            nearest = nearest.max(obstacle);
            log::debug!("attempt {attempt} has failed: {obstacle:?}");
            work += refiner.work();
            self.waste += refiner.work();
            let is_hopeless = self.waste > MOST_WASTE * self.survey.steps().count().max(100);
            if is_hopeless || (attempt > 0 && work > MOST_WORK) {
                break;
            }
            // A side gets another try if more joints may now turn, or the clip's ends may change.
            blockers.extend(refiner.blockers());
            let is_freer = |next: Problem| {
                next.freedom.axes.len() > problem.freedom.axes.len()
                    || next.pins.len() < problem.pins.len()
            };
            if !Problem::new(state, goal, &blockers, false).is_ok_and(is_freer) {
                tried = tried_now;
            }
        }
        Ok(Err(nearest))
    }

    /// The clip with all that has been mended, unless nothing has turned.
    pub fn clip(&self) -> Result<Option<Clip>> {
        let joints = self.survey.layout.joints.all.len();
        let turns = (0..joints).any(|joint| self.offsets.turns(joint));
        turns.then(|| baked(self.survey, &self.offsets)).transpose()
    }
}

fn solve_and_check<E: From<Error>>(
    world: &mut World,
    checker: &mut Checker,
    (problem, refiner): (&Problem, &mut Refiner),
    proceed: &mut impl FnMut() -> Result<(), E>,
) -> Result<Result<Solution, Obstacle>, E> {
    let (survey, layout) = (problem.survey, problem.survey.layout);
    let is_reached = |tick: &Tick| {
        steps_around(*tick)
            .iter()
            .any(|step| problem.ticks.contains(step))
    };
    let finer = Vec::from_iter(survey.finer.iter().copied().filter(is_reached));
    let mut obstacle = Obstacle::NoRoom;
    for _ in 0..MOST_CHECKS {
        let solution = match refiner.run(&finer, proceed)? {
            Ok(solution) => solution,
            failed => return Ok(failed),
        };
        let clip = baked(survey, &problem.earlier.plus(&solution.offsets))?;
        let index = layout.scene.actors[layout.actor].clip.unwrap_or(0);
        let scene = layout.scene.with_clip(layout.actor, index, clip);
        let halves = finer
            .iter()
            .copied()
            .filter(|tick| tick % (TICKS_IN_STEP / 2) == 0);
        let ticks = BTreeSet::from_iter(
            refiner
                .samples
                .iter()
                .map(|sample| sample.tick)
                .chain(halves),
        );
        let faults = checker.faults(world, problem, &scene, &ticks)?;
        if faults.is_empty() {
            return Ok(Ok(solution));
        }
        for (tick, pair) in faults {
            refiner.beware(tick, pair);
            if !problem.goal.forbids(tick, pair) {
                obstacle = Obstacle::NewClash(pair);
            }
        }
    }
    Ok(Err(obstacle))
}

fn baked(survey: &Survey, offsets: &Offsets) -> Result<Clip> {
    let (layout, actor) = (
        survey.layout,
        &survey.layout.scene.actors[survey.layout.actor],
    );
    let clip = actor
        .playing()
        .ok_or_else(|| Error::Invalid(format!("{} plays no clip", actor.name)))?;
    with_offsets(
        (&actor.model.data.skeleton, clip),
        layout.joints,
        offsets,
        survey.step,
    )
}

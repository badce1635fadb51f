//! Checks a mended clip on the GPU, by the scan's own rules.
//!
//! The solver works with offsets and a model of its own. This plays the keys that will be written, with the
//! skeleton's constraints and every actor that shares the clip.

use std::collections::{BTreeMap, BTreeSet};

use super::geometry::layout::{PartId, PartPair, in_order};
use super::solve::problem::Problem;
use super::survey::{Survey, Tick, steps_around};
use crate::World;
use crate::error::Result;
use crate::scan::filter::length;
use crate::scan::{CrossingFilter, Distance, Take};
use crate::scene::Scene;

/// A triangle that two parts share may go to either, so a crossing may seem to spread to a neighbour by this much.
const SPREAD: f32 = 0.008;
/// A crossing may grow to this many times its length, and by this share of the height.
const GROWTH: (f32, f32) = (1.5, 0.05);

/// The length that stands for one actor inside another, as a crossing of their first nodes.
const INSIDE: f32 = 1e6;

type Lengths = BTreeMap<PartPair, f32>;

/// What the GPU has found in a take as it was.
#[derive(Default)]
pub struct Checker {
    before: BTreeMap<Tick, Lengths>,
}

impl Checker {
    /// Each tick and pair at which a mended scene crosses where it may not.
    pub fn faults(
        &mut self,
        world: &mut World,
        problem: &Problem,
        mended: &Scene,
        ticks: &BTreeSet<Tick>,
    ) -> Result<Vec<(Tick, PartPair)>> {
        let survey = problem.survey;
        let after = lengths(world, survey, mended, ticks)?;
        let around = |tick: Tick| {
            (steps_around(tick).into_iter().chain([tick]))
                .filter(|tick| survey.ticks.contains(tick))
        };
        // The take as it was is tested only where the solver's own count does not explain a crossing.
        let mut doubts = Vec::new();
        for (&tick, lengths) in &after {
            let is_explained = |pair, length| {
                let moves = problem.pairs.contains(&pair) || pair[0].actor != pair[1].actor;
                !problem.forbids(tick, pair)
                    && (!moves || length <= problem.allowance(tick, pair).max(SPREAD))
            };
            let open = lengths
                .iter()
                .filter(|&(&pair, &length)| !is_explained(pair, length));
            doubts.extend(open.map(|(&pair, &length)| (tick, pair, length)));
        }
        let wanted = doubts.iter().flat_map(|&(tick, ..)| around(tick));
        let unknown = BTreeSet::from_iter(wanted.filter(|tick| !self.before.contains_key(tick)));
        self.before
            .extend(lengths(world, survey, survey.layout.scene, &unknown)?);
        doubts.retain(|&(tick, pair, length)| {
            let actors = |pair: &PartPair| pair.map(|part| part.actor);
            let is_goal =
                |own: &PartPair| actors(own) == actors(&pair) && problem.forbids(tick, *own);
            let earlier = around(tick).filter_map(|tick| self.before[&tick].get(&pair));
            problem.forbids(tick, pair)
                || (length >= INSIDE && problem.goal.spans.keys().any(is_goal))
                || is_worse(length, earlier)
        });
        Ok(doubts
            .into_iter()
            .map(|(tick, pair, _)| (tick, pair))
            .collect())
    }
}

/// Whether a clip that was mended for one take makes a new clash in another, which plays it against other things.
pub fn spoils(
    world: &mut World,
    (guard, actor): (&CrossingFilter, usize),
    take: &Take,
    [old, new]: [&Scene; 2],
) -> Result<bool> {
    let times = Vec::from_iter((0..take.frames).map(|frame| take.seconds(frame)));
    let (before, after) = (
        lengths_at(world, (guard, actor), old, &times)?,
        lengths_at(world, (guard, actor), new, &times)?,
    );
    Ok(after.iter().enumerate().any(|(frame, lengths)| {
        let around = &before[frame.saturating_sub(1)..before.len().min(frame + 2)];
        (lengths.iter()).any(|(pair, &length)| {
            length > SPREAD && is_worse(length, around.iter().filter_map(|was| was.get(pair)))
        })
    }))
}

fn is_worse<'a>(length: f32, earlier: impl Iterator<Item = &'a f32>) -> bool {
    (earlier.copied().reduce(f32::max)).is_none_or(|was| length > was * GROWTH.0 + GROWTH.1)
}

fn lengths(
    world: &mut World,
    survey: &Survey,
    scene: &Scene,
    ticks: &BTreeSet<Tick>,
) -> Result<BTreeMap<Tick, Lengths>> {
    let times = Vec::from_iter(ticks.iter().map(|&tick| survey.seconds(tick)));
    let found = lengths_at(
        world,
        (survey.layout.filters.guard, survey.layout.actor),
        scene,
        &times,
    )?;
    Ok(ticks.iter().copied().zip(found).collect())
}

fn lengths_at(
    world: &mut World,
    (guard, actor): (&CrossingFilter, usize),
    scene: &Scene,
    times: &[f64],
) -> Result<Vec<Lengths>> {
    let (height, mut found) = (
        guard.in_scene_units(actor, Distance::ShareOfHeight(1.0)),
        Vec::new(),
    );
    guard.test_times(world, scene, times, |curves, nested| {
        let whole = |actors: [usize; 2]| (actors.map(|actor| PartId { actor, node: 0 }), INSIDE);
        let mut lengths = Lengths::from_iter(nested.into_iter().map(whole));
        // Skin that slips through its outfit at a bent joint is for a mask.
        for (subject, curve) in curves
            .iter()
            .filter(|(subject, _)| !subject.is_dressed_crease)
        {
            for crossing in curve {
                let pair = [0, 1].map(|side| PartId {
                    actor: subject.actors[side],
                    node: guard
                        .parts(subject.actors[side])
                        .part_of(crossing.nodes[side]),
                });
                *lengths.entry(in_order(pair)).or_default() += (length(crossing) / height) as f32;
            }
        }
        found.push(lengths);
    })?;
    Ok(found)
}

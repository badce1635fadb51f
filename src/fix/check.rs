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
use crate::scene::Scene;

/// A triangle that two parts share may go to either, so a crossing may seem to spread to a neighbour by this much.
const SPREAD: f32 = 0.008;
/// A crossing may grow to this many times its length, and by this share of the height.
const GROWTH: (f32, f32) = (1.5, 0.05);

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
            let earlier = around(tick).filter_map(|tick| self.before[&tick].get(&pair).copied());
            problem.forbids(tick, pair)
                || earlier
                    .reduce(f32::max)
                    .is_none_or(|was| length > was * GROWTH.0 + GROWTH.1)
        });
        Ok(doubts
            .into_iter()
            .map(|(tick, pair, _)| (tick, pair))
            .collect())
    }
}

fn lengths(
    world: &mut World,
    survey: &Survey,
    scene: &Scene,
    ticks: &BTreeSet<Tick>,
) -> Result<BTreeMap<Tick, Lengths>> {
    let (guard, height) = (survey.layout.filters.guard, survey.layout.height());
    let times = Vec::from_iter(ticks.iter().map(|&tick| survey.seconds(tick)));
    let mut found = Vec::new();
    guard.test_times(world, scene, &times, |curves| {
        let mut lengths = Lengths::new();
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
    Ok(ticks.iter().copied().zip(found).collect())
}

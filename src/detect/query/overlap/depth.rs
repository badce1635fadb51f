//! Penetration depth by branch and bound: the deepest point of the buried surface.
//!
//! It may lie in the middle of a face, as on a blade through a body. So patches of that surface get a distance
//! sample at one point and are split, for as long as they could hold a deeper one: see
//! `shaders/query/overlap/depth/patches.glsl`.
//!
//! Each round waits for the last. So a frame with few pairs takes few rounds, with more samples in each.

use super::buried::{BatchSurface, Inner};
use crate::detect::bvh::descent::BatchBvh;
use crate::detect::bvh::whole::may_need_brute_force;
use crate::detect::frame::inputs::FrameInputs;
use crate::detect::frame::program::Program;
use crate::detect::query::rounds::repays_rounds;
use crate::detect::resources::arguments::{List, Search};
use crate::detect::resources::constants::{EARLY_SEEDS, FOR_DEPTH, LATE_SEEDS, MOST_HALVINGS};
use crate::detect::resources::kernels::{
    CLASSIFY_INSIDE, PRUNE_FLUSH_PATCHES, REDUCE_NODE_RUNS, SAMPLE_PATCHES, SEARCH_NODE_RUNS,
    SEED_PATCHES, SPLIT_PATCHES,
};
use crate::detect::resources::lists::ListKind;

/// A patch's path has room for this many halvings.
const LONGEST_PATH: f32 = 62.0;
/// What rounding leaves of the precision, and of the tolerance.
const GAIN_SHARE: f32 = 0.95;
const TOLERANCE_SHARE: f32 = 0.98;
/// Flush patches are pruned after every so many halvings, while they can be this many from the precision.
const PRUNING_PERIOD: u32 = 6;
const HALVINGS_WORTH_PRUNING: u32 = 16;
/// The first round that has pieces of triangles.
const FIRST_PRUNED_ROUND: u32 = 2;

/// Reports the deepest point of each pair of a batch that asks for it.
pub(super) fn find(program: &mut Program, bvh: &BatchBvh, surface: &BatchSurface, results: List) {
    let FrameInputs { plan, settings, .. } = bvh.inputs;
    let inners = (surface.inners.iter()).filter(|inner| inner.flags & FOR_DEPTH != 0);
    let actors = inners.clone().flat_map(|inner| plan.actors_of(inner.pair));
    let Some(precision) = actors
        .map(|actor| plan.precision.of(actor))
        .reduce(f32::min)
    else {
        return;
    };
    let mut search = Search {
        least_gain: GAIN_SHARE * precision,
        tolerance: TOLERANCE_SHARE * settings.tolerance,
        results,
        table: surface.table,
        ..Search::default()
    };
    // The list has no room until a frame of few pairs has needed it. Nearly none does, and the others save two passes a round.
    let may_defer = program.capacities.of(ListKind::NodeRuns) > 0
        && (inners.clone())
            .any(|inner| may_need_brute_force(plan.actors_of(inner.pair)[1 - inner.side]));
    let size_of = |inner: &Inner| {
        plan.actors_of(inner.pair)[inner.side]
            .posed_joints
            .bounds
            .half_size()
            .length()
    };
    let largest = 2.0
        * inners
            .map(size_of)
            .filter(|size| size.is_finite())
            .fold(0.0, f32::max);
    // As in `split_patches.comp`, for a triangle as large as its actor.
    let all_halvings = (2.0 * (1.2 * largest / search.least_gain).log2()).clamp(1.0, LONGEST_PATH);
    let (rounds_of_sets, halvings) = if repays_rounds(plan) {
        (2, 2)
    } else {
        (1, MOST_HALVINGS)
    };
    let last_round = rounds_of_sets + (all_halvings / halvings as f32).ceil() as u32;

    program.stage("depth");
    search.splits_left = last_round;
    let mut patches = seed(program, search, surface, may_defer, repays_rounds(plan));
    for round in 0..=last_round {
        search.breaks_sets = (round + 1 >= rounds_of_sets).into();
        search.splits_left = last_round - round;
        let samples = sample(program, search, patches, may_defer);
        let is_due = (round.checked_sub(FIRST_PRUNED_ROUND))
            .is_some_and(|since| since % PRUNING_PERIOD.div_ceil(halvings) == 0);
        if is_due && search.splits_left * halvings >= HALVINGS_WORTH_PRUNING {
            program.run(&PRUNE_FLUSH_PATCHES, search, samples);
        }
        patches = program.refine(&SPLIT_PATCHES, search, samples);
    }
}

/// Gives the first round's patches. Where that repays, a few clusters have a round before it, and set a depth to beat.
fn seed(
    program: &mut Program,
    search: Search,
    surface: &BatchSurface,
    may_defer: bool,
    has_early_round: bool,
) -> List {
    let with = |seeds| Search { seeds, ..search };
    if !has_early_round {
        return program.refine(
            &SEED_PATCHES,
            with(EARLY_SEEDS | LATE_SEEDS),
            surface.clusters,
        );
    }
    let early = program.refine(&SEED_PATCHES, with(EARLY_SEEDS), surface.clusters);
    let samples = sample(program, search, early, may_defer);
    let patches = program.refine(&SPLIT_PATCHES, search, samples);
    program.fill(&SEED_PATCHES, with(LATE_SEEDS), surface.clusters, patches);
    patches
}

/// Takes a distance sample of each patch, and lists those that still matter.
fn sample(program: &mut Program, mut search: Search, patches: List, may_defer: bool) -> List {
    let samples = program.list(ListKind::Samples);
    search.unclassified = program.list(ListKind::Candidates);
    search.node_runs = program.list(ListKind::NodeRuns);
    program.fill(&SAMPLE_PATCHES, search, patches, samples);
    program.run(&CLASSIFY_INSIDE, search, search.unclassified);
    if may_defer {
        program.run(&SEARCH_NODE_RUNS, search, search.node_runs);
        program.run(&REDUCE_NODE_RUNS, search, search.unclassified);
    }
    samples
}

//! Penetration depth by branch and bound: the deepest point of the buried surface.
//!
//! It may lie in the middle of a face, as on a blade through a body. So patches of that surface get a distance
//! sample at one point and are split, for as long as they could hold a deeper one: see
//! `shaders/query/overlap/depth/patches.glsl`.

use super::buried::{BatchSurface, Inner};
use crate::detect::bvh::descent::BatchBvh;
use crate::detect::bvh::whole::may_need_brute_force;
use crate::detect::frame::inputs::FrameInputs;
use crate::detect::frame::program::Program;
use crate::detect::resources::arguments::{List, Search};
use crate::detect::resources::constants::FOR_DEPTH;
use crate::detect::resources::kernels::{
    CLASSIFY_INSIDE, PRUNE_FLUSH_PATCHES, REDUCE_NODE_RUNS, SAMPLE_PATCHES, SEARCH_NODE_RUNS,
    SEED_PATCHES, SPLIT_PATCHES,
};
use crate::detect::resources::lists::ListKind;

/// The rounds in which a patch may still be several triangles.
const ROUNDS_OF_SETS: usize = 2;
/// A patch's path has room for this many quarterings.
const MOST_QUARTERINGS: f32 = 31.0;
/// What rounding leaves of the precision, and of the tolerance.
const GAIN_SHARE: f32 = 0.95;
const TOLERANCE_SHARE: f32 = 0.98;
/// Flush patches are pruned in one round of so many, while they can be this many quarterings from the precision.
const PRUNING_PERIOD: usize = 3;
const QUARTERINGS_WORTH_PRUNING: usize = 8;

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
        is_first_wave: 1,
        results,
        table: surface.table,
        ..Search::default()
    };
    let may_defer = (inners.clone())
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
    let quarterings =
        ((largest / search.least_gain).log2() + 1.0).clamp(1.0, MOST_QUARTERINGS) as usize;

    program.stage("depth");
    let first_wave = program.refine(&SEED_PATCHES, search, surface.clusters);
    let samples = sample(program, search, first_wave, may_defer);
    let mut patches = program.refine(&SPLIT_PATCHES, search, samples);
    search.is_first_wave = 0;
    program.fill(&SEED_PATCHES, search, surface.clusters, patches);
    for round in 0..=ROUNDS_OF_SETS + quarterings {
        search.breaks_sets = (round + 1 >= ROUNDS_OF_SETS).into();
        let samples = sample(program, search, patches, may_defer);
        if round % PRUNING_PERIOD == ROUNDS_OF_SETS
            && round + QUARTERINGS_WORTH_PRUNING <= ROUNDS_OF_SETS + quarterings
        {
            program.run(&PRUNE_FLUSH_PATCHES, search, samples);
        }
        patches = program.refine(&SPLIT_PATCHES, search, samples);
    }
}

/// Takes a distance sample of each patch, and lists those that still matter.
fn sample(program: &mut Program, mut search: Search, patches: List, may_defer: bool) -> List {
    let samples = program.list(ListKind::Samples);
    search.unclassified = program.list(ListKind::Candidates);
    program.fill(&SAMPLE_PATCHES, search, patches, samples);
    if may_defer {
        search.node_runs = program.list_over(patches);
    }
    program.run(&CLASSIFY_INSIDE, search, search.unclassified);
    if may_defer {
        program.run(&SEARCH_NODE_RUNS, search, search.node_runs);
        program.run(&REDUCE_NODE_RUNS, search, search.unclassified);
    }
    samples
}

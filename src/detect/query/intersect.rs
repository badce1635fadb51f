//! Whether two surfaces cross or touch: slab culling of clusters and triangles, then the separating axis test.
//!
//! The work goes in rounds of growing size, and each skips what could only give an answer that an
//! earlier one has found. Nothing is skipped within a round, so no answer depends on the order of invocations.
//! The first round looks where the last frame found its crossings: see `coherence.rs`.

use super::coherence::{HintWords, Hints};
use super::contact::Contacts;
use super::rounds::{BUCKETS, by_flags, in_rounds};
use crate::detect::bvh::descent::{BatchBvh, refit_requested};
use crate::detect::bvh::pairs::OVERLAPPING;
use crate::detect::bvh::skinning::skin_requested;
use crate::detect::frame::program::Program;
use crate::detect::frame::waves::Mark;
use crate::detect::resources::arguments::{ContactRound, Creases, CrossTriangles, List};
use crate::detect::resources::constants::{MOST_SPARSITY, NONE, SURFACES_CROSS};
use crate::detect::resources::kernels::{
    CROSS_TRIANGLES, CULL_TRIANGLES, CULL_WITH_CAPS, DROP_CREASES, PAIR_TRIANGLES, PAIR_UNKNOWN,
    PAIR_WITH_CAPS, RECALL_WITNESSES, SELECT_PAIRS, START_ROUNDS,
};
use crate::detect::resources::lists::ListKind;

/// The buckets of `select_pairs.comp` at which the rounds start and end. Witnesses take the place of the first rounds.
const ROUNDS: &[u32] = &[0, 2, 12, 64, BUCKETS];
const ROUNDS_AFTER_WITNESSES: &[u32] = &[0, 32, BUCKETS];
/// The sparsities of `contact/rounds.glsl` at which the rounds after the first try start and end. These share out
/// pairs of clusters, since a contact seldom spans many parents.
const ROUNDS_WITH_CONTACTS: &[u32] = &[NONE, 2, 0];

/// A batch in which each pair whose surfaces cross or touch has `SURFACES_CROSS`.
pub(crate) struct Intersected<'a> {
    pub(super) bvh: BatchBvh<'a>,
    /// From here on few pairs are newly found to cross, or there are too few pairs for that to matter.
    pub(super) mostly_settled: Mark,
}

/// Tests every pair of a batch, and stops working on one after the round in which it first crosses.
pub(crate) fn find_any<'a>(
    program: &mut Program,
    bvh: BatchBvh<'a>,
    hints: &Hints,
    words: Option<&HintWords>,
) -> Intersected<'a> {
    let arguments = CrossTriangles {
        witnesses_word: words.map_or(NONE, |words| words.first_word),
        ..CrossTriangles::plain()
    };
    let run_round = |program: &mut Program, parents| {
        let clusters = OVERLAPPING.find_clusters(program, parents);
        let candidates = pair_triangles(program, clusters);
        program.run(&CROSS_TRIANGLES, arguments, candidates);
    };
    let mut starts = OVERLAPPING.pair_starts(program, &bvh, bvh.tasks.clone());
    let mut rounds = ROUNDS;
    let recalled = words.map(|_| hints.upload_witnesses(program, &bvh));
    if let Some(recalled) = recalled.filter(|list| list.capacity > 0) {
        program.stage("clusters");
        program.run(&RECALL_WITNESSES, (), recalled);
        refit_requested(program);
        run_round(program, recalled);
        program.stage("clusters");
        starts = program.refine(&SELECT_PAIRS, by_flags(SURFACES_CROSS, false), starts);
        rounds = ROUNDS_AFTER_WITNESSES;
    }
    let parents = OVERLAPPING.find_leaf_parents(program, &bvh, starts);
    let mostly_settled = in_rounds(
        program,
        bvh.inputs.plan,
        ("clusters", rounds),
        (parents, SURFACES_CROSS),
        run_round,
    );
    Intersected {
        bvh,
        mostly_settled,
    }
}

/// Tests every pair of a batch, and finds a crossing for each pair of bones that has one, or every crossing.
pub(crate) fn find_contacts<'a>(
    program: &mut Program,
    bvh: BatchBvh<'a>,
    contacts: &Contacts,
    creases: Option<Creases>,
) -> Intersected<'a> {
    let reduction = contacts.start_reduction(program, bvh.tasks.start);
    let starts = OVERLAPPING.pair_starts(program, &bvh, bvh.tasks.clone());
    let parents = OVERLAPPING.find_leaf_parents(program, &bvh, starts);
    let run_round = |program: &mut Program, clusters| {
        let candidates = pair_triangles(program, clusters);
        reduction.insert(program, candidates);
    };
    let mut mostly_settled = program.mark();
    if let Some(rounds) = reduction.rounds {
        let near = OVERLAPPING.request_near(program, parents);
        skin_requested(program);
        program.stage("clusters");
        let overlapping = program.list(ListKind::NearLeafParents);
        let round = |[end_sparsity, least_sparsity]: [u32; 2]| ContactRound {
            overlapping,
            least_sparsity,
            end_sparsity,
            ..rounds
        };
        let tried = program.refine(&START_ROUNDS, round([NONE, MOST_SPARSITY]), near);
        run_round(program, tried);
        for &sparsities in ROUNDS_WITH_CONTACTS.array_windows() {
            mostly_settled = program.mark();
            program.stage("clusters");
            let clusters = program.refine(&PAIR_UNKNOWN, round(sparsities), overlapping);
            run_round(program, clusters);
        }
    } else {
        // The tables describe leaf parents as they do clusters.
        let drop_creases = |program: &mut Program, nodes| match creases {
            Some(creases) => program.refine(&DROP_CREASES, creases, nodes),
            None => nodes,
        };
        let parents = drop_creases(program, parents);
        let clusters = OVERLAPPING.find_clusters(program, parents);
        let clusters = drop_creases(program, clusters);
        run_round(program, clusters);
        if !bvh.is_small {
            mostly_settled = program.mark();
        }
    }
    reduction.close(program);
    Intersected {
        bvh,
        mostly_settled,
    }
}

/// Lists every pair of triangles that cross, caps included, below some leaf parents whose clusters are skinned.
pub(super) fn find_all(program: &mut Program, near: List) -> List {
    let clusters = OVERLAPPING.pair_clusters(program, near);
    program.stage("triangles");
    let reaching = program.refine(&CULL_WITH_CAPS, (), clusters);
    let candidates = program.refine(&PAIR_WITH_CAPS, (), reaching);
    program.refine(&CROSS_TRIANGLES, CrossTriangles::plain(), candidates)
}

/// Narrows pairs of clusters to the pairs of triangles that are worth the full test.
fn pair_triangles(program: &mut Program, clusters: List) -> List {
    program.stage("triangles");
    let reaching = program.refine(&CULL_TRIANGLES, (), clusters);
    program.refine(&PAIR_TRIANGLES, (), reaching)
}

//! Whether two surfaces cross or touch: slab culling of clusters and triangles, then the separating axis test.
//!
//! The work goes in rounds of growing size, and each skips what could only give an answer that an
//! earlier one has found. Nothing is skipped within a round, so answers are the same from run to run.

use super::contact::Contacts;
use super::rounds::{BUCKETS, in_rounds, repays_rounds};
use crate::detect::bvh::descent::BatchBvh;
use crate::detect::bvh::pairs::OVERLAPPING;
use crate::detect::frame::program::Program;
use crate::detect::resources::arguments::{ContactRound, Creases, CrossTriangles, List};
use crate::detect::resources::constants::{MOST_SPARSITY, NONE, SURFACES_CROSS};
use crate::detect::resources::kernels::{
    CROSS_TRIANGLES, CULL_TRIANGLES, CULL_WITH_CAPS, DROP_CREASES, PAIR_TRIANGLES, PAIR_UNKNOWN,
    PAIR_WITH_CAPS,
};
use crate::detect::resources::lists::ListKind;
use crate::plan::frame::FramePlan;

/// The buckets of `select_pairs.comp` at which the rounds start and end.
const ROUNDS: &[u32] = &[0, 2, 12, 64, BUCKETS];
/// The sparsities of `pair_unknown.comp`. These share out pairs of clusters, since a contact seldom spans many parents.
const ROUNDS_WITH_CONTACTS: &[u32] = &[NONE, MOST_SPARSITY, 3, 1, 0];

/// A batch in which each pair whose surfaces cross or touch has `SURFACES_CROSS`.
pub(crate) struct Intersected<'a>(BatchBvh<'a>);

impl<'a> Intersected<'a> {
    pub(super) fn into_bvh(self) -> BatchBvh<'a> {
        self.0
    }
}

/// Tests every pair of a batch, and finds its contacts if they are asked for.
pub(crate) fn find<'a>(
    program: &mut Program,
    bvh: BatchBvh<'a>,
    contacts: Option<&Contacts>,
    creases: Option<Creases>,
) -> Intersected<'a> {
    let roots = bvh.pair_roots(program, bvh.tasks.clone());
    let parents = OVERLAPPING.find_leaf_parents(program, &bvh, roots);
    match contacts {
        Some(contacts) => find_with_contacts(program, bvh.inputs.plan, contacts, creases, parents),
        None => find_any(program, bvh.inputs.plan, parents),
    }
    Intersected(bvh)
}

/// Stops working on a pair after the round in which it first crosses.
fn find_any(program: &mut Program, plan: &FramePlan, parents: List) {
    in_rounds(
        program,
        plan,
        ("clusters", ROUNDS),
        (parents, SURFACES_CROSS),
        |program, items| {
            let clusters = OVERLAPPING.find_clusters(program, items);
            let candidates = pair_triangles(program, clusters);
            program.run(&CROSS_TRIANGLES, CrossTriangles::default(), candidates);
        },
    );
}

/// Lists every pair of triangles that cross, caps included.
pub(super) fn find_all(program: &mut Program, parents: List) -> List {
    let clusters = OVERLAPPING.find_clusters(program, parents);
    program.stage("triangles");
    let reaching = program.refine(&CULL_WITH_CAPS, (), clusters);
    let candidates = program.refine(&PAIR_WITH_CAPS, (), reaching);
    let arguments = CrossTriangles {
        lists_crossings: 1,
        with_bones: List::default(),
    };
    program.refine(&CROSS_TRIANGLES, arguments, candidates)
}

/// Finds a crossing for each pair of bones that has one, or every crossing.
fn find_with_contacts(
    program: &mut Program,
    plan: &FramePlan,
    contacts: &Contacts,
    creases: Option<Creases>,
    parents: List,
) {
    let reduction = contacts.start_reduction(program);
    let run_round = |program: &mut Program, clusters| {
        let candidates = pair_triangles(program, clusters);
        reduction.insert(program, candidates);
    };
    if contacts.wants_every_crossing() || !repays_rounds(plan) {
        let mut clusters = OVERLAPPING.find_clusters(program, parents);
        if let Some(creases) = creases {
            clusters = program.refine(&DROP_CREASES, creases, clusters);
        }
        run_round(program, clusters);
    } else {
        let near = program.list(ListKind::NearLeafParents);
        OVERLAPPING.skin_near(program, parents, near);
        for &[end_sparsity, least_sparsity] in ROUNDS_WITH_CONTACTS.array_windows() {
            let round = ContactRound {
                table: reduction.table,
                least_sparsity,
                end_sparsity,
            };
            program.stage("clusters");
            let clusters = program.refine(&PAIR_UNKNOWN, round, near);
            run_round(program, clusters);
        }
    }
    reduction.close(program);
}

/// Narrows pairs of clusters to the pairs of triangles that are worth the full test.
fn pair_triangles(program: &mut Program, clusters: List) -> List {
    program.stage("triangles");
    let reaching = program.refine(&CULL_TRIANGLES, (), clusters);
    program.refine(&PAIR_TRIANGLES, (), reaching)
}

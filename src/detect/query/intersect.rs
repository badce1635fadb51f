//! Whether two surfaces cross or touch: clusters against clusters, then triangle against triangle.
//!
//! The work goes in rounds of growing size, and each skips what could only give an answer that an
//! earlier one has found. Nothing is skipped within a round, so answers are the same from run to run.

use super::contact::Contacts;
use super::rounds::{ALL_LOTS, in_rounds, repays_rounds};
use crate::detect::bvh::pairs::OVERLAPPING;
use crate::detect::frame::program::Program;
use crate::detect::resources::arguments::{ContactRound, Creases, CrossTriangles, List};
use crate::detect::resources::constants::{MOST_RARITY, NONE, SURFACES_CROSS};
use crate::detect::resources::kernels::{
    CROSS_TRIANGLES, CULL_TRIANGLES, DROP_CREASES, PAIR_TRIANGLES, PAIR_UNKNOWN,
};
use crate::detect::resources::lists::ListKind;
use crate::plan::frame::FramePlan;

/// The lots of `select_pairs.comp` at which the rounds start and end.
const ROUNDS: &[u32] = &[0, 2, 12, 64, ALL_LOTS];
/// The rarities of `pair_unknown.comp`. These share out pairs of clusters, since a contact seldom spans many parents.
const ROUNDS_WITH_CONTACTS: &[u32] = &[NONE, MOST_RARITY, 3, 1, 0];

/// Raises `SURFACES_CROSS` for each pair whose triangles cross or touch.
pub(crate) fn find_any(program: &mut Program, plan: &FramePlan, parents: List) {
    in_rounds(
        program,
        plan,
        ("clusters", ROUNDS),
        (parents, SURFACES_CROSS),
        |program, share| {
            let clusters = OVERLAPPING.find_clusters(program, share);
            let candidates = pair_triangles(program, clusters);
            program.run(&CROSS_TRIANGLES, CrossTriangles::default(), candidates);
        },
    );
}

/// Lists every pair of triangles that cross.
pub(super) fn find_all(program: &mut Program, parents: List) -> List {
    let clusters = OVERLAPPING.find_clusters(program, parents);
    let candidates = pair_triangles(program, clusters);
    let arguments = CrossTriangles {
        lists_crossings: 1,
        named: List::default(),
    };
    program.refine(&CROSS_TRIANGLES, arguments, candidates)
}

/// The same, and finds a crossing for each pair of bones that has one, or every crossing.
pub(crate) fn find_with_contacts(
    program: &mut Program,
    plan: &FramePlan,
    contacts: &Contacts,
    creases: Option<Creases>,
    parents: List,
) {
    let election = contacts.open_election(program);
    let run_round = |program: &mut Program, clusters| {
        let candidates = pair_triangles(program, clusters);
        election.nominate(program, candidates);
    };
    if contacts.wants_every_crossing() || !repays_rounds(plan) {
        let mut clusters = OVERLAPPING.find_clusters(program, parents);
        if let Some(creases) = creases {
            clusters = program.refine(&DROP_CREASES, creases, clusters);
        }
        run_round(program, clusters);
    } else {
        let near = program.list(ListKind::NearParents);
        OVERLAPPING.skin_near(program, parents, near);
        for &[end_rarity, least_rarity] in ROUNDS_WITH_CONTACTS.array_windows() {
            let round = ContactRound {
                seats: election.seats,
                least_rarity,
                end_rarity,
            };
            program.stage("clusters");
            let clusters = program.refine(&PAIR_UNKNOWN, round, near);
            run_round(program, clusters);
        }
    }
    election.close(program);
}

/// Narrows pairs of clusters to the pairs of triangles that are worth the full test.
fn pair_triangles(program: &mut Program, clusters: List) -> List {
    program.stage("triangles");
    let reaching = program.refine(&CULL_TRIANGLES, (), clusters);
    program.refine(&PAIR_TRIANGLES, (), reaching)
}

//! Whether two surfaces cross or touch: clusters against clusters, then triangle against triangle.
//!
//! The work goes in rounds of growing size, and each skips what could only give an answer that an
//! earlier one has found. Nothing is skipped within a round, so answers are the same from run to run.

use super::contacts::Contacts;
use crate::detect::cull::pairs::{find_cluster_pairs, skin_near};
use crate::detect::frame::program::Program;
use crate::detect::resources::arguments::{ContactRound, Creases, CrossTriangles, List, Round};
use crate::detect::resources::constants::{MOST_RARITY, NONE};
use crate::detect::resources::kernels::{
    CROSS_TRIANGLES, CULL_TRIANGLES, DROP_CREASES, PAIR_TRIANGLES, PAIR_UNKNOWN, SELECT_PAIRS,
};
use crate::detect::resources::lists::ListKind;
use crate::plan::frame::FramePlan;

/// The lots of `select_pairs.comp` at which the rounds start and end.
const ROUNDS: &[u32] = &[0, 2, 12, 64, 256];
/// The rarities of `pair_unknown.comp`. These share out pairs of clusters, since a contact seldom spans many parents.
const ROUNDS_WITH_CONTACTS: &[u32] = &[NONE, MOST_RARITY, 3, 1, 0];

/// A frame with no more pairs than this, and no more nodes in them, costs its dispatches and little else.
const FEW_PAIRS: usize = 2;
const FEW_NODES: usize = 4_096;

fn repays_rounds(plan: &FramePlan) -> bool {
    let actors = (0..plan.pairs.len()).flat_map(|pair| plan.actors_of(pair));
    plan.pairs.len() > FEW_PAIRS
        || actors
            .map(|actor| actor.model.data.tree.nodes.len())
            .sum::<usize>()
            > FEW_NODES
}

/// Raises `SURFACES_CROSS` for each pair whose triangles cross or touch.
pub(crate) fn find_any(program: &mut Program, plan: &FramePlan, parents: List) {
    let run_round = |program: &mut Program, share| {
        let clusters = find_cluster_pairs(program, share);
        let candidates = pair_triangles(program, clusters);
        program.run(&CROSS_TRIANGLES, CrossTriangles::default(), candidates);
    };
    if !repays_rounds(plan) {
        return run_round(program, parents);
    }
    for &[first_lot, end_lot] in ROUNDS.array_windows() {
        program.stage("clusters");
        let share = program.refine(&SELECT_PAIRS, Round { first_lot, end_lot }, parents);
        run_round(program, share);
    }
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
        let mut clusters = find_cluster_pairs(program, parents);
        if let Some(creases) = creases {
            clusters = program.refine(&DROP_CREASES, creases, clusters);
        }
        run_round(program, clusters);
    } else {
        let near = program.list(ListKind::NearParents);
        skin_near(program, parents, near);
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

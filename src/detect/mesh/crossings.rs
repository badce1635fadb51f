//! Whether two surfaces cross or touch: clusters against clusters, then triangle against triangle.
//!
//! The work goes in rounds of growing size, and each skips what could only give an answer that an
//! earlier one has found. Nothing is skipped within a round, so answers are the same from run to run.

use super::contacts::Contacts;
use crate::detect::cull::descent::Descent;
use crate::detect::cull::pairs::find_cluster_pairs;
use crate::detect::frame::program::Program;
use crate::detect::resources::arguments::{Creases, CrossTriangles, List, Round};
use crate::detect::resources::constants::SURFACES_CROSS;
use crate::detect::resources::kernels::{
    CROSS_TRIANGLES, CULL_TRIANGLES, DROP_CREASES, PAIR_TRIANGLES, SELECT_PAIRS, SKIP_KNOWN,
};
use crate::detect::resources::lists::ListKind;
use crate::plan::frame::FramePlan;

/// The lots of `select_pairs.comp` at which the rounds start and end.
const ROUNDS: &[u32] = &[0, 2, 12, 64, 256];
/// With contacts the rounds share out pairs of clusters, since a contact seldom spans many parents.
const ROUNDS_WITH_CONTACTS: &[u32] = &[0, 3, 24, 96, 256];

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
pub(crate) fn find_any(program: &mut Program, plan: &FramePlan, descent: Descent, parents: List) {
    let run_round = |program: &mut Program, share| {
        let clusters = find_cluster_pairs(program, descent, share, None);
        let candidates = pair_triangles(program, clusters);
        program.run(
            &CROSS_TRIANGLES,
            CrossTriangles { lists_crossings: 0 },
            candidates,
        );
    };
    if !repays_rounds(plan) {
        return run_round(program, parents);
    }
    for lots in ROUNDS.windows(2) {
        let share = select(program, lots, SURFACES_CROSS, parents);
        run_round(program, share);
    }
}

/// The same, and finds a crossing for each pair of bones that has one, or every crossing.
pub(crate) fn find_with_contacts(
    program: &mut Program,
    plan: &FramePlan,
    contacts: &Contacts,
    creases: Option<Creases>,
    descent: Descent,
    parents: List,
) {
    let election = contacts.open_election(program);
    let run_round = |program: &mut Program, clusters| {
        let candidates = pair_triangles(program, clusters);
        let crossing = program.refine(
            &CROSS_TRIANGLES,
            CrossTriangles { lists_crossings: 1 },
            candidates,
        );
        election.nominate(program, crossing);
    };
    if contacts.wants_every_crossing() || !repays_rounds(plan) {
        let mut clusters = find_cluster_pairs(program, descent, parents, None);
        if let Some(creases) = creases {
            clusters = program.refine(&DROP_CREASES, creases, clusters);
        }
        run_round(program, clusters);
    } else {
        let clusters = find_cluster_pairs(program, descent, parents, Some(ListKind::Clusters));
        for lots in ROUNDS_WITH_CONTACTS.windows(2) {
            let mut share = select(program, lots, 0, clusters);
            if lots[0] > 0 {
                share = program.refine(&SKIP_KNOWN, election.seats, share);
            }
            run_round(program, share);
        }
    }
    election.close(program);
}

fn select(program: &mut Program, lots: &[u32], settling_flags: u32, nodes: List) -> List {
    program.stage("clusters");
    program.refine(
        &SELECT_PAIRS,
        Round {
            first_lot: lots[0],
            end_lot: lots[1],
            settling_flags,
        },
        nodes,
    )
}

/// Narrows pairs of clusters to the pairs of triangles that are worth the full test.
fn pair_triangles(program: &mut Program, clusters: List) -> List {
    program.stage("triangles");
    let reaching = program.refine(&CULL_TRIANGLES, (), clusters);
    program.refine(&PAIR_TRIANGLES, (), reaching)
}

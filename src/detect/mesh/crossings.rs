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

/// The lots of `select_pairs.comp` at which the rounds start and end.
const ROUNDS: &[u32] = &[0, 2, 12, 64, 256];
/// A few pairs do not repay the dispatches of that many rounds.
const FEW_PAIRS: usize = 16;
const ROUNDS_FOR_FEW: &[u32] = &[0, 32, 256];
/// With contacts, a small round of parents comes first, and settles dense meshes of few bones. The
/// round decides which crossing is the contact, so none of this depends on the other pairs.
const PARENT_ROUNDS: [[u32; 2]; 2] = [[0, 4], [4, 256]];
/// A contact between characters seldom spans many parents, so the rest goes in rounds of clusters.
const CLUSTER_ROUNDS: &[u32] = &[0, 32, 104, 256];

/// Raises `SURFACES_CROSS` for each of this many pairs whose triangles cross or touch.
pub(crate) fn find_any(program: &mut Program, pairs: usize, descent: Descent, parents: List) {
    let rounds = if pairs <= FEW_PAIRS {
        ROUNDS_FOR_FEW
    } else {
        ROUNDS
    };
    for lots in rounds.windows(2) {
        let share = select(program, lots, SURFACES_CROSS, parents);
        let clusters = find_cluster_pairs(program, descent, share, None);
        let candidates = pair_triangles(program, clusters);
        program.run(
            &CROSS_TRIANGLES,
            CrossTriangles { lists_crossings: 0 },
            candidates,
        );
    }
}

/// The same, and finds a crossing for each pair of bones that has one, or every crossing.
pub(crate) fn find_with_contacts(
    program: &mut Program,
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
    let unknown_share = |program: &mut Program, lots: &[u32], nodes| {
        let share = select(program, lots, 0, nodes);
        program.refine(&SKIP_KNOWN, election.seats, share)
    };
    if contacts.wants_every_crossing() {
        let mut clusters = find_cluster_pairs(program, descent, parents, None);
        if let Some(creases) = creases {
            clusters = program.refine(&DROP_CREASES, creases, clusters);
        }
        run_round(program, clusters);
    } else {
        let first = select(program, &PARENT_ROUNDS[0], 0, parents);
        let clusters = find_cluster_pairs(program, descent, first, None);
        run_round(program, clusters);

        let rest = unknown_share(program, &PARENT_ROUNDS[1], parents);
        let clusters = find_cluster_pairs(program, descent, rest, Some(ListKind::Clusters));
        for lots in CLUSTER_ROUNDS.windows(2) {
            let share = unknown_share(program, lots, clusters);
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

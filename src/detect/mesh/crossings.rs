//! Whether two surfaces cross or touch: clusters against clusters, then triangle against triangle.
//!
//! The work goes in rounds of growing size, and each skips what could only give an answer that an
//! earlier one has found. Nothing is skipped within a round, so answers are the same from run to run.

use super::contacts::Contacts;
use crate::detect::cull::pairs::find_cluster_pairs;
use crate::detect::frame::program::Program;
use crate::detect::resources::arguments::{CrossTriangles, List, Round, Seats};
use crate::detect::resources::kernels::{
    CROSS_TRIANGLES, CULL_TRIANGLES, PAIR_TRIANGLES, SELECT_PAIRS,
};

/// The lots of `select_pairs.comp` at which the rounds start and end.
const ROUNDS: &[u32] = &[0, 2, 12, 64, 256];
/// A few pairs do not repay the dispatches of that many rounds.
const FEW_PAIRS: usize = 16;
const ROUNDS_FOR_FEW: &[u32] = &[0, 32, 256];
/// The round decides which crossing is the contact, so these do not depend on the other pairs.
const ROUNDS_WITH_CONTACTS: &[u32] = &[0, 8, 56, 256];

/// Raises `SURFACES_CROSS` for each of this many pairs whose triangles cross or touch.
pub(crate) fn find_any(program: &mut Program, pairs: usize, parents: List) {
    let rounds = if pairs <= FEW_PAIRS {
        ROUNDS_FOR_FEW
    } else {
        ROUNDS
    };
    for lots in rounds.windows(2) {
        let share = select(program, lots, Seats::default(), parents);
        let candidates = pair_triangles(program, share);
        program.run(
            &CROSS_TRIANGLES,
            CrossTriangles { lists_crossings: 0 },
            candidates,
        );
    }
}

/// The same, and finds a crossing for each pair of bones that has one, or every crossing.
pub(crate) fn find_with_contacts(program: &mut Program, contacts: &Contacts, parents: List) {
    let election = contacts.open_election(program);
    let run_round = |program: &mut Program, share| {
        let candidates = pair_triangles(program, share);
        let crossing = program.refine(
            &CROSS_TRIANGLES,
            CrossTriangles { lists_crossings: 1 },
            candidates,
        );
        election.nominate(program, crossing);
    };
    if contacts.wants_every_crossing() {
        run_round(program, parents);
    } else {
        for lots in ROUNDS_WITH_CONTACTS.windows(2) {
            let share = select(program, lots, election.seats, parents);
            run_round(program, share);
        }
    }
    election.close(program);
}

fn select(program: &mut Program, lots: &[u32], seats: Seats, parents: List) -> List {
    let Seats {
        first_word,
        count,
        crossings_row,
    } = seats;
    program.stage("clusters");
    program.refine(
        &SELECT_PAIRS,
        Round {
            first_word,
            count,
            crossings_row,
            first_lot: lots[0],
            end_lot: lots[1],
        },
        parents,
    )
}

/// Narrows pairs of parents to the pairs of triangles that are worth the full test.
fn pair_triangles(program: &mut Program, parents: List) -> List {
    let overlapping = find_cluster_pairs(program, parents);
    program.stage("triangles");
    let reaching = program.refine(&CULL_TRIANGLES, (), overlapping);
    program.refine(&PAIR_TRIANGLES, (), reaching)
}

//! Shares work out into rounds of growing size, so that each can skip what earlier ones have settled.

use crate::detect::frame::program::Program;
use crate::detect::resources::arguments::{List, Round};
use crate::detect::resources::kernels::SELECT_PAIRS;
use crate::plan::frame::FramePlan;

/// The lots of `select_pairs.comp` end here.
pub(super) const ALL_LOTS: u32 = 256;

/// A frame with no more pairs than this, and no more nodes in them, costs its dispatches and little else.
const FEW_PAIRS: usize = 2;
const FEW_NODES: usize = 4_096;

pub(super) fn repays_rounds(plan: &FramePlan) -> bool {
    let actors = (0..plan.pairs.len()).flat_map(|pair| plan.actors_of(pair));
    let nodes = actors.map(|actor| actor.model.data.bvh.nodes.len());
    plan.pairs.len() > FEW_PAIRS || nodes.sum::<usize>() > FEW_NODES
}

/// Runs each round on its share of some pairs of parents, but for those whose subject has one of
/// `settling_flags`. The rounds start and end at `lots`.
pub(super) fn in_rounds(
    program: &mut Program,
    plan: &FramePlan,
    (stage, lots): (&'static str, &[u32]),
    (parents, settling_flags): (List, u32),
    mut run_round: impl FnMut(&mut Program, List),
) {
    if !repays_rounds(plan) {
        return run_round(program, parents);
    }
    for &[first_lot, end_lot] in lots.array_windows() {
        program.stage(stage);
        let round = Round {
            first_lot,
            end_lot,
            flags: settling_flags,
            wants_raised: 0,
        };
        let share = program.refine(&SELECT_PAIRS, round, parents);
        run_round(program, share);
    }
}

/// Chooses the items whose pairs have any of some flags, or those whose pairs have none.
pub(super) fn by_flags(flags: u32, are_raised: bool) -> Round {
    Round {
        first_lot: 0,
        end_lot: ALL_LOTS,
        flags,
        wants_raised: are_raised.into(),
    }
}

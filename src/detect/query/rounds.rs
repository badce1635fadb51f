//! Shares work out into rounds of growing size, so that each can skip what earlier ones have settled.

use crate::detect::frame::program::Program;
use crate::detect::frame::waves::Mark;
use crate::detect::resources::arguments::{List, Round};
use crate::detect::resources::kernels::SELECT_PAIRS;
use crate::plan::frame::FramePlan;

/// `select_pairs.comp` hashes each item into one of this many.
pub(super) const BUCKETS: u32 = 256;

/// A frame with no more pairs than this, and no more nodes in them, costs its dispatches and little else.
const FEW_PAIRS: usize = 2;
const FEW_NODES: usize = 4_096;

pub(crate) fn repays_rounds(plan: &FramePlan) -> bool {
    let actors = (0..plan.pairs.len()).flat_map(|pair| plan.actors_of(pair));
    let nodes = actors.map(|actor| actor.bvh().nodes.len());
    plan.pairs.len() > FEW_PAIRS || nodes.sum::<usize>() > FEW_NODES
}

/// Runs each round on its hash buckets of some pairs of leaf parents, but for those whose task has one of
/// `settling_flags`. The rounds start and end at `buckets`. It gives the start of the last round.
pub(super) fn in_rounds(
    program: &mut Program,
    plan: &FramePlan,
    (stage, buckets): (&'static str, &[u32]),
    (parents, settling_flags): (List, u32),
    mut run_round: impl FnMut(&mut Program, List),
) -> Mark {
    let mut last_round = program.mark();
    if !repays_rounds(plan) {
        run_round(program, parents);
        return last_round;
    }
    for &[first_bucket, end_bucket] in buckets.array_windows() {
        last_round = program.mark();
        program.stage(stage);
        let round = Round {
            first_bucket,
            end_bucket,
            flags: settling_flags,
            wants_raised: 0,
        };
        let items = program.refine(&SELECT_PAIRS, round, parents);
        run_round(program, items);
    }
    last_round
}

/// Chooses the items whose pairs have any of some flags, or those whose pairs have none.
pub(super) fn by_flags(flags: u32, are_raised: bool) -> Round {
    Round {
        first_bucket: 0,
        end_bucket: BUCKETS,
        flags,
        wants_raised: are_raised.into(),
    }
}

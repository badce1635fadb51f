//! The boxes that a batch starts from: those of each tree's limbs and trunk.

use crate::detect::frame::batches::Batch;
use crate::detect::frame::inputs::Cast;
use crate::detect::frame::program::Program;
use crate::detect::resources::kernels::{BOUND_LIMBS, BOUND_TRUNK};

/// Starts a batch, and bounds its members' trees from the bottom up.
///
/// A tree's bottom is its limbs or, if it is bounded whole, its clusters.
pub(crate) fn start_batch(program: &mut Program, cast: Cast, batch: &Batch) {
    program.start_batch();
    program.stage("bounds");
    for level in 0.. {
        let nodes = program.upload_list(cast.members(batch).flat_map(|(member, tree, role)| {
            let is_whole = role.is_bounded_whole;
            let candidates = if is_whole {
                0..tree.nodes.len()
            } else {
                tree.levels.get(level).cloned().unwrap_or_default()
            };
            let nodes =
                candidates.filter(move |&node| !is_whole || tree.nodes[node].height == level);
            nodes.map(move |node| [member, node, 0, 0])
        }));
        if nodes.capacity == 0 {
            return;
        }
        program.run(
            if level == 0 {
                &BOUND_LIMBS
            } else {
                &BOUND_TRUNK
            },
            (),
            nodes,
        );
    }
}

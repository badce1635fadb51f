//! The steps from the roots of a batch's trees down to their clusters.

use crate::detect::frame::batches::Batch;
use crate::detect::frame::cast::Cast;
use crate::detect::frame::program::Program;
use crate::detect::resources::arguments::List;
use crate::detect::resources::kernels::BOUND_CHILDREN;

#[derive(Clone, Copy)]
pub(crate) struct Descent {
    /// Enough for the deepest tree, and at least one.
    steps: usize,
    /// The first step that can end at a node whose children have no boxes yet.
    first_to_open: usize,
}

impl Descent {
    pub(crate) fn of(cast: Cast, batch: &Batch) -> Self {
        let trees = cast.members(batch);
        let opened = trees.clone().filter(|(_, _, role)| !role.is_bounded_whole);
        Self {
            steps: trees
                .map(|(_, tree, _)| tree.root().height)
                .fold(1, usize::max),
            first_to_open: opened
                .map(|(_, tree, _)| tree.trunk_height())
                .fold(usize::MAX, usize::min),
        }
    }

    /// Takes every step but the last, and opens the nodes that each reaches. `step` adds the pass of
    /// one, and is told whether it ends one step above the clusters.
    pub(crate) fn to_parents(
        self,
        program: &mut Program,
        roots: List,
        mut step: impl FnMut(&mut Program, List, bool) -> List,
    ) -> List {
        (1..self.steps).fold(roots, |nodes, number| {
            let children = step(program, nodes, number + 1 == self.steps);
            if number >= self.first_to_open {
                let needed = program.renew_needed();
                program.run(&BOUND_CHILDREN, (), needed);
            }
            children
        })
    }
}

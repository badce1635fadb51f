//! The steps from the roots of a batch's trees down to their clusters.

use bytemuck::Pod;

use super::skinning::skin_needed;
use crate::detect::frame::batches::Batch;
use crate::detect::frame::inputs::Cast;
use crate::detect::frame::program::Program;
use crate::detect::resources::arguments::List;
use crate::detect::resources::kernels::{BOUND_CHILDREN, Kernel};

#[derive(Clone, Copy)]
pub(crate) struct Descent {
    /// Enough for the deepest tree, and at least one.
    pub(super) steps: usize,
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

    /// Opens the nodes that a step has asked for. Steps count from 1.
    pub(super) fn open_after(self, program: &mut Program, step: usize) {
        if step >= self.first_to_open {
            let needed = program.renew_needed();
            program.run(&BOUND_CHILDREN, (), needed);
        }
    }

    /// Takes a list down one tree for each item, and skins the clusters that it reaches.
    /// `arguments` is told whether the step is the last.
    pub(crate) fn run<A: Pod>(
        self,
        program: &mut Program,
        kernel: &'static Kernel<A>,
        arguments: impl Fn(u32) -> A,
        roots: List,
    ) -> List {
        let parents = (1..self.steps).fold(roots, |nodes, step| {
            let children = program.refine(kernel, arguments(0), nodes);
            self.open_after(program, step);
            children
        });
        let clusters = program.refine(kernel, arguments(1), parents);
        skin_needed(program);
        clusters
    }
}

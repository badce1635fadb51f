//! The first boxes of a batch's BVHs, and the breadth-first descent from their roots to their clusters.

use std::ops::Range;

use bytemuck::Pod;

use super::skinning::skin_requested;
use crate::detect::frame::batches::Batch;
use crate::detect::frame::inputs::FrameInputs;
use crate::detect::frame::program::Program;
use crate::detect::frame::roles::Role;
use crate::detect::resources::arguments::List;
use crate::detect::resources::items::{ActorNode, NodePair};
use crate::detect::resources::kernels::{Kernel, REFIT_CHILDREN, REFIT_CLUSTERS, REFIT_TOP_LEVEL};
use crate::model::bvh::Bvh;

/// The BVHs of a batch, ready to be descended. Only a refit makes one.
pub(crate) struct BatchBvh<'a> {
    pub inputs: FrameInputs<'a>,
    /// The batch's pairs, substeps, probes or sets of points.
    pub tasks: Range<usize>,
    /// See [`FrameInputs::is_small`].
    pub is_small: bool,
    /// Enough for the deepest BVH, and at least one.
    pub steps: usize,
    /// The first step that can end at a node whose children have no boxes yet.
    first_to_expand: usize,
}

impl<'a> BatchBvh<'a> {
    /// Starts a batch, and gives boxes to its members' top-level nodes and to the roots of their joint subtrees.
    /// Of a member that is bounded whole, and in a small batch, every node gets one.
    pub(crate) fn refit(program: &mut Program, inputs: FrameInputs<'a>, batch: &Batch) -> Self {
        Self::refit_up_to(program, inputs, batch, usize::MAX)
    }

    /// The same for a batch whose only descent is that of its pairs. If it is small, that needs no box above the
    /// parents of the joint subtrees.
    pub(crate) fn refit_for_pairing(
        program: &mut Program,
        inputs: FrameInputs<'a>,
        batch: &Batch,
    ) -> Self {
        let last_level = if inputs.is_small(batch) {
            1
        } else {
            usize::MAX
        };
        Self::refit_up_to(program, inputs, batch, last_level)
    }

    fn refit_up_to(
        program: &mut Program,
        inputs: FrameInputs<'a>,
        batch: &Batch,
        last_level: usize,
    ) -> Self {
        program.start_batch();
        program.stage("bounds");
        let (members, is_small) = (inputs.members(batch), inputs.is_small(batch));
        let whole = members.clone().filter(|(_, _, role)| role.is_bounded_whole);
        let lazy = members
            .clone()
            .filter(|(_, _, role)| !role.is_bounded_whole);
        let parents = upload_nodes(program, lazy.clone(), |bvh| {
            let in_subtrees = 0..if is_small { bvh.levels[1].start } else { 0 };
            (in_subtrees.filter(|&node| bvh.nodes[node].height > 0)).chain(bvh.levels[1].clone())
        });
        let clusters = upload_nodes(program, whole.clone(), |bvh| bvh.nodes_of_height(0));
        program.run(&REFIT_CHILDREN, (), parents);
        // The two have different members.
        program.join_wave();
        program.run(&REFIT_CLUSTERS, (), clusters);
        for height in 1.. {
            let mut nodes = upload_nodes(program, whole.clone(), |bvh| bvh.nodes_of_height(height));
            // These rows follow those.
            let above = upload_nodes(
                program,
                lazy.clone().filter(|_| height < last_level),
                |bvh| bvh.levels.get(height + 1).cloned().unwrap_or_default(),
            );
            nodes.capacity += above.capacity;
            if nodes.capacity == 0 {
                break;
            }
            program.run(&REFIT_TOP_LEVEL, (), nodes);
        }
        let heights = members.map(|(_, bvh, _)| bvh.root().height);
        Self {
            inputs,
            tasks: batch.tasks.clone(),
            steps: heights.fold(1, usize::max),
            is_small,
            first_to_expand: lazy
                .filter(|_| !is_small)
                .map(|(_, bvh, _)| bvh.top_level_height())
                .fold(usize::MAX, usize::min),
        }
    }

    /// Uploads the two roots of each of some pairs.
    pub(crate) fn pair_roots(
        &self,
        program: &mut Program,
        pairs: impl Iterator<Item = usize>,
    ) -> List {
        self.roots(program, pairs.map(|pair| (pair, pair)))
    }

    /// The same for tasks, such as substeps, that each come with their pair.
    pub(crate) fn roots(
        &self,
        program: &mut Program,
        tasks: impl Iterator<Item = (usize, usize)>,
    ) -> List {
        program.upload_list(tasks.map(|(task, pair)| {
            let actors = self.inputs.plan.actors_of(pair);
            let [a, b] = actors.map(|actor| actor.bvh().root_index() as u32);
            NodePair {
                pair: task as u32,
                a,
                b,
            }
        }))
    }

    /// Expands the nodes that a step has asked for. Steps count from 1.
    pub(super) fn expand_after(&self, program: &mut Program, step: usize) {
        if step >= self.first_to_expand {
            refit_requested(program);
        }
    }

    /// Takes a list down one BVH for each item, but for the last step.
    pub(crate) fn descend_to_leaf_parents<A: Pod>(
        &self,
        program: &mut Program,
        kernel: &'static Kernel<A>,
        arguments: A,
        roots: List,
    ) -> List {
        (1..self.steps).fold(roots, |nodes, step| {
            let children = program.refine(kernel, arguments, nodes);
            self.expand_after(program, step);
            children
        })
    }

    /// Takes it all the way, and skins the clusters that it reaches.
    pub(crate) fn descend<A: Pod>(
        &self,
        program: &mut Program,
        kernel: &'static Kernel<A>,
        arguments: A,
        roots: List,
    ) -> List {
        let parents = self.descend_to_leaf_parents(program, kernel, arguments, roots);
        let clusters = take_last_step(program, kernel, arguments, parents);
        skin_requested(program);
        clusters
    }
}

/// Takes a list from leaf parents to the clusters that it reaches, and asks for those to be skinned.
pub(crate) fn take_last_step<A: Pod>(
    program: &mut Program,
    kernel: &'static Kernel<A>,
    arguments: A,
    parents: List,
) -> List {
    program.push.is_last_step = 1;
    let clusters = program.refine(kernel, arguments, parents);
    program.push.is_last_step = 0;
    clusters
}

/// Gives boxes to the children of the nodes that the last pass has asked for.
pub(crate) fn refit_requested(program: &mut Program) {
    let requests = program.take_requests();
    program.run(&REFIT_CHILDREN, (), requests);
}

/// Lists some nodes of each of some members.
fn upload_nodes<'a, N: Iterator<Item = usize>>(
    program: &mut Program,
    members: impl Iterator<Item = (usize, &'a Bvh, &'a Role)>,
    nodes_of: impl Fn(&'a Bvh) -> N,
) -> List {
    program.upload_list(members.flat_map(|(member, bvh, _)| {
        nodes_of(bvh).map(move |node| ActorNode {
            actor: member as u32,
            node: node as u32,
        })
    }))
}

//! The first boxes of a batch's BVHs, and the breadth-first descent from their roots to their clusters.

use std::ops::Range;

use bytemuck::Pod;

use super::skinning::skin_requested;
use crate::detect::frame::batches::Batch;
use crate::detect::frame::inputs::FrameInputs;
use crate::detect::frame::program::Program;
use crate::detect::resources::arguments::List;
use crate::detect::resources::items::{ActorNode, NodePair};
use crate::detect::resources::kernels::{Kernel, REFIT_CHILDREN, REFIT_SUBTREES, REFIT_TOP_LEVEL};

/// The BVHs of a batch, ready to be descended. Only [`refit`](Self::refit) makes one, so no descent
/// can meet boxes that are missing.
pub(crate) struct BatchBvh<'a> {
    pub inputs: FrameInputs<'a>,
    /// The batch's pairs, substeps, probes or sets of points.
    pub tasks: Range<usize>,
    /// Enough for the deepest BVH, and at least one.
    pub steps: usize,
    /// The first step that can end at a node whose children have no boxes yet.
    first_to_expand: usize,
}

impl<'a> BatchBvh<'a> {
    /// Starts a batch, and refits its members' BVHs from the bottom up: from the roots of their joint
    /// subtrees or, for an actor that is bounded whole, from its clusters.
    pub(crate) fn refit(program: &mut Program, inputs: FrameInputs<'a>, batch: &Batch) -> Self {
        program.start_batch();
        program.stage("bounds");
        let members = inputs.members(batch);
        for level in 0.. {
            let nodes = program.upload_list(members.clone().flat_map(|(member, bvh, role)| {
                let is_whole = role.is_bounded_whole;
                let candidates = match is_whole {
                    true => 0..bvh.nodes.len(),
                    false => bvh.levels.get(level).cloned().unwrap_or_default(),
                };
                let nodes =
                    candidates.filter(move |&node| !is_whole || bvh.nodes[node].height == level);
                nodes.map(move |node| ActorNode {
                    actor: member as u32,
                    node: node as u32,
                })
            }));
            match level {
                _ if nodes.capacity == 0 => break,
                0 => program.run(&REFIT_SUBTREES, (), nodes),
                _ => program.run(&REFIT_TOP_LEVEL, (), nodes),
            }
        }
        let heights = members.clone().map(|(_, bvh, _)| bvh.root().height);
        let lazy = members.filter(|(_, _, role)| !role.is_bounded_whole);
        Self {
            inputs,
            tasks: batch.tasks.clone(),
            steps: heights.fold(1, usize::max),
            first_to_expand: lazy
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
            let requests = program.take_requests();
            program.run(&REFIT_CHILDREN, (), requests);
        }
    }

    /// Takes a list down one BVH for each item, and skins the clusters that it reaches.
    pub(crate) fn descend<A: Pod>(
        &self,
        program: &mut Program,
        kernel: &'static Kernel<A>,
        arguments: A,
        roots: List,
    ) -> List {
        let parents = (1..self.steps).fold(roots, |nodes, step| {
            let children = program.refine(kernel, arguments, nodes);
            self.expand_after(program, step);
            children
        });
        program.push.is_last_step = 1;
        let clusters = program.refine(kernel, arguments, parents);
        program.push.is_last_step = 0;
        skin_requested(program);
        clusters
    }
}

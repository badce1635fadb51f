//! Expands actors whole, for the queries that may need any of their triangles, such as the one nearest to a point.

use super::descent::{BatchBvh, refit_requested};
use super::skinning::skin_requested;
use crate::detect::frame::program::Program;
use crate::detect::resources::arguments::{List, WholeActors};
use crate::detect::resources::constants::{CLUSTER_TRIANGLES, MOST_CLUSTERS, MOST_OPEN_EDGES};
use crate::detect::resources::items::ActorNode;
use crate::detect::resources::kernels::{BOUND_RIMS, EXPAND_WHOLE, REFIT_WHOLE};
use crate::plan::actor::state::Actor;

/// Some members of a batch, and the steps that make them whole, in their order.
pub(crate) struct WholeMembers {
    arguments: WholeActors,
    /// All their nodes but the clusters, from the lowest up, and how many of those each pass refits.
    nodes: List,
    levels: Vec<usize>,
    rims: List,
    is_small: bool,
}

impl WholeMembers {
    /// With `marks_word`, only the marked ones count.
    pub(crate) fn new(
        program: &mut Program,
        batch: &BatchBvh,
        mut members: Vec<usize>,
        marks_word: u32,
    ) -> Self {
        members.sort_unstable();
        members.dedup();
        let (mut nodes, mut rims) = (Vec::new(), Vec::new());
        // A small batch refits all that is above its leaf parents straight from those.
        let last_level = if batch.is_small { 2 } else { usize::MAX };
        for member in members {
            let bvh = batch.inputs.plan.actors[batch.inputs.batches.members[member].actor].bvh();
            let above_clusters = (0..).zip(&bvh.nodes).filter(|(_, node)| node.height > 0);
            let actor = member as u32;
            rims.extend((0..bvh.rims.len() as u32).map(|node| ActorNode { actor, node }));
            nodes.extend(
                above_clusters
                    .map(|(node, own)| (own.height.min(last_level), ActorNode { actor, node })),
            );
        }
        nodes.sort_by_key(|&(level, _)| level);
        Self {
            arguments: WholeActors {
                marks_word,
                ..WholeActors::default()
            },
            nodes: program.upload_list(nodes.iter().map(|&(_, node)| node)),
            levels: Vec::from_iter(nodes.chunk_by(|one, next| one.0 == next.0).map(<[_]>::len)),
            rims: program.upload_list(rims),
            is_small: batch.is_small,
        }
    }

    /// Takes all the steps below, with the skinning between them.
    pub(crate) fn expand(&self, program: &mut Program, stage: &'static str) {
        program.stage(stage);
        self.expand_nodes(program);
        self.request_clusters(program);
        skin_requested(program);
        program.stage(stage);
        self.refit(program);
        self.bound_rims(program);
    }

    /// Gives every node a box, unless each has one.
    pub(crate) fn expand_nodes(&self, program: &mut Program) {
        if !self.is_small {
            program.run(&EXPAND_WHOLE, self.arguments, self.nodes);
            refit_requested(program);
        }
    }

    /// Asks for every cluster to be skinned.
    pub(crate) fn request_clusters(&self, program: &mut Program) {
        let arguments = WholeActors {
            expands_clusters: 1,
            ..self.arguments
        };
        program.run(&EXPAND_WHOLE, arguments, self.nodes);
    }

    /// Fits every box to the skinned clusters below it.
    pub(crate) fn refit(&self, program: &mut Program) {
        let (mut arguments, mut level) = (self.arguments, self.nodes);
        for &count in &self.levels {
            level.capacity = count as u32;
            program.run(&REFIT_WHOLE, arguments, level);
            level.first_row += level.capacity;
            arguments.skips_levels = self.is_small.into();
        }
    }

    /// Fits a ball to each rim.
    pub(crate) fn bound_rims(&self, program: &mut Program) {
        program.run(&BOUND_RIMS, self.arguments, self.rims);
    }
}

/// Whether one invocation may fail to get through an actor's BVH.
pub(crate) fn may_need_brute_force(actor: &Actor) -> bool {
    // A walk takes a step for each node at most, and a small BVH cannot have too many open edges, chords and rims.
    const EDGES_OF_CLUSTER: u32 = 5 * CLUSTER_TRIANGLES;
    actor.bvh().nodes.len() as u32 >= MOST_CLUSTERS.min(MOST_OPEN_EDGES / EDGES_OF_CLUSTER)
}

//! Expands actors whole, for the queries that may need any of their triangles, such as the one nearest to a point.

use super::descent::BatchBvh;
use super::skinning::skin_requested;
use crate::detect::frame::program::Program;
use crate::detect::resources::arguments::WholeActors;
use crate::detect::resources::constants::{CLUSTER_TRIANGLES, MOST_CLUSTERS, MOST_OPEN_EDGES};
use crate::detect::resources::items::ActorNode;
use crate::detect::resources::kernels::{BOUND_RIMS, EXPAND_WHOLE, REFIT_CHILDREN, REFIT_WHOLE};
use crate::plan::actor::state::Actor;

impl BatchBvh<'_> {
    /// Skins all clusters of some members, and fits every box above to them, and a ball to each rim. With `marks_word`, it takes only the marked ones.
    pub(crate) fn expand_whole(
        &self,
        program: &mut Program,
        stage: &'static str,
        mut members: Vec<usize>,
        marks_word: u32,
    ) {
        members.sort_unstable();
        members.dedup();
        let (mut nodes, mut rims) = (Vec::new(), Vec::new());
        for member in members {
            let bvh = self.inputs.plan.actors[self.inputs.batches.members[member].actor].bvh();
            let above_clusters = (0..).zip(&bvh.nodes).filter(|(_, node)| node.height > 0);
            let actor = member as u32;
            rims.extend((0..bvh.rims.len() as u32).map(|node| ActorNode { actor, node }));
            nodes.extend(above_clusters.map(|(node, own)| (own.height, ActorNode { actor, node })));
        }
        nodes.sort_by_key(|&(height, _)| height);
        let all = program.upload_list(nodes.iter().map(|&(_, node)| node));

        let mut whole = WholeActors {
            marks_word,
            expands_clusters: 0,
        };
        program.stage(stage);
        program.run(&EXPAND_WHOLE, whole, all);
        let requests = program.take_requests();
        program.run(&REFIT_CHILDREN, (), requests);
        whole.expands_clusters = 1;
        program.run(&EXPAND_WHOLE, whole, all);
        skin_requested(program);
        program.stage(stage);
        let rims = program.upload_list(rims);
        program.run(&BOUND_RIMS, whole, rims);
        let mut level = all;
        for same in nodes.chunk_by(|one, next| one.0 == next.0) {
            level.capacity = same.len() as u32;
            program.run(&REFIT_WHOLE, whole, level);
            level.first_row += level.capacity;
        }
    }
}

/// Whether one invocation may fail to get through an actor's BVH.
pub(crate) fn may_need_brute_force(actor: &Actor) -> bool {
    // A walk takes a step for each node at most, and a small BVH cannot have too many open edges, chords and rims.
    const EDGES_OF_CLUSTER: u32 = 5 * CLUSTER_TRIANGLES;
    actor.bvh().nodes.len() as u32 >= MOST_CLUSTERS.min(MOST_OPEN_EDGES / EDGES_OF_CLUSTER)
}

//! BVH against BVH, breadth first: from the roots of each pair to its pairs of clusters whose boxes meet.
//!
//! Each level is one dispatch of `shaders/bvh/descend_pairs.comp`, for all pairs at once. A small batch
//! skips the levels, and tries its leaf parents against each other.

use super::descent::BatchBvh;
use super::skinning::skin_requested;
use crate::detect::frame::program::Program;
use crate::detect::resources::arguments::List;
use crate::detect::resources::items::NodePair;
use crate::detect::resources::kernels::{
    DESCEND_MOVING, DESCEND_NEAR, DESCEND_PAIRS, Kernel, PAIR_CLUSTERS, PAIR_LEAF_PARENTS,
    PAIR_MOVING_CLUSTERS, PAIR_MOVING_PARENTS, PAIR_NEAR, REQUEST_CLUSTERS, REQUEST_MOVING,
    REQUEST_NEAR,
};
use crate::detect::resources::lists::ListKind;

/// What it takes for two boxes to meet, as the kernels that ask it.
pub(crate) struct Culling {
    stage: &'static str,
    descend: &'static Kernel<List>,
    /// Without one, a small batch descends too. A reach shrinks on the way down, and would start too wide.
    pair_parents: Option<&'static Kernel<()>>,
    request: &'static Kernel<()>,
    pair: &'static Kernel<()>,
}

pub(crate) static OVERLAPPING: Culling = Culling {
    stage: "clusters",
    descend: &DESCEND_PAIRS,
    pair_parents: Some(&PAIR_LEAF_PARENTS),
    request: &REQUEST_CLUSTERS,
    pair: &PAIR_CLUSTERS,
};
pub(crate) static WITHIN_REACH: Culling = Culling {
    stage: "distance",
    descend: &DESCEND_NEAR,
    pair_parents: None,
    request: &REQUEST_NEAR,
    pair: &PAIR_NEAR,
};
pub(crate) static IN_A_SUBSTEP: Culling = Culling {
    stage: "sweeps",
    descend: &DESCEND_MOVING,
    pair_parents: Some(&PAIR_MOVING_PARENTS),
    request: &REQUEST_MOVING,
    pair: &PAIR_MOVING_CLUSTERS,
};

impl Culling {
    /// Uploads the pairs of nodes from which some tasks start, each of which comes with its pair.
    pub(crate) fn starts(
        &self,
        program: &mut Program,
        bvh: &BatchBvh,
        tasks: impl Iterator<Item = (usize, usize)>,
    ) -> List {
        if !bvh.is_small || self.pair_parents.is_none() {
            return bvh.roots(program, tasks);
        }
        program.upload_list(tasks.flat_map(|(task, pair)| {
            let [of_a, of_b] = bvh.inputs.plan.actors_of(pair).map(|actor| actor.bvh());
            of_b.levels[1].clone().flat_map(move |b| {
                of_a.leaf_parents.iter().map(move |&a| NodePair {
                    pair: task as u32,
                    a: a as u32,
                    b: b as u32,
                })
            })
        }))
    }

    /// The same for pairs.
    pub(crate) fn pair_starts(
        &self,
        program: &mut Program,
        bvh: &BatchBvh,
        pairs: impl Iterator<Item = usize>,
    ) -> List {
        self.starts(program, bvh, pairs.map(|pair| (pair, pair)))
    }

    /// Descends from the [`starts`](Self::starts) to the pairs of leaf parents that meet. Those are the nodes with only clusters below them.
    pub(crate) fn find_leaf_parents(
        &self,
        program: &mut Program,
        bvh: &BatchBvh,
        starts: List,
    ) -> List {
        program.stage(self.stage);
        let parents = program.list(ListKind::LeafParents);
        if let Some(kernel) = self.pair_parents.filter(|_| bvh.is_small) {
            program.fill(kernel, (), starts, parents);
            return parents;
        }
        let mut nodes = starts;
        for step in 1..bvh.steps.max(2) {
            nodes = program.refine(self.descend, parents, nodes);
            bvh.expand_after(program, step);
        }
        parents
    }

    /// Asks for the clusters of these parents that may meet to be skinned, and gives the parents that have any.
    pub(crate) fn request_near(&self, program: &mut Program, parents: List) -> List {
        program.stage(self.stage);
        program.refine(self.request, (), parents)
    }

    /// Takes the last step from those parents. It gives the pairs of clusters whose boxes meet even when they are skinned.
    pub(crate) fn pair_clusters(&self, program: &mut Program, near: List) -> List {
        program.stage(self.stage);
        program.refine(self.pair, (), near)
    }

    /// Does both, with the skinning between them.
    pub(crate) fn find_clusters(&self, program: &mut Program, parents: List) -> List {
        let near = self.request_near(program, parents);
        skin_requested(program);
        self.pair_clusters(program, near)
    }
}

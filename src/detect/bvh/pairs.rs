//! BVH against BVH, breadth first: from the roots of each pair to its pairs of clusters whose boxes meet.
//!
//! Each level is one dispatch of `shaders/bvh/descend_pairs.comp`, for all pairs at once.

use super::descent::BatchBvh;
use super::skinning::skin_requested;
use crate::detect::frame::program::Program;
use crate::detect::resources::arguments::List;
use crate::detect::resources::kernels::{
    DESCEND_MOVING, DESCEND_NEAR, DESCEND_PAIRS, Kernel, PAIR_CLUSTERS, PAIR_MOVING_CLUSTERS,
    PAIR_NEAR, REQUEST_CLUSTERS, REQUEST_MOVING, REQUEST_NEAR,
};
use crate::detect::resources::lists::ListKind;

/// What it takes for two boxes to meet, as the kernels that ask it.
pub(crate) struct Culling {
    stage: &'static str,
    descend: &'static Kernel<List>,
    request: &'static Kernel<()>,
    pair: &'static Kernel<()>,
}

pub(crate) static OVERLAPPING: Culling = Culling {
    stage: "clusters",
    descend: &DESCEND_PAIRS,
    request: &REQUEST_CLUSTERS,
    pair: &PAIR_CLUSTERS,
};
pub(crate) static WITHIN_REACH: Culling = Culling {
    stage: "distance",
    descend: &DESCEND_NEAR,
    request: &REQUEST_NEAR,
    pair: &PAIR_NEAR,
};
pub(crate) static IN_A_SUBSTEP: Culling = Culling {
    stage: "sweeps",
    descend: &DESCEND_MOVING,
    request: &REQUEST_MOVING,
    pair: &PAIR_MOVING_CLUSTERS,
};

impl Culling {
    /// Descends from the roots to the pairs of leaf parents that meet. Those are the nodes with only clusters below them.
    pub(crate) fn find_leaf_parents(
        &self,
        program: &mut Program,
        bvh: &BatchBvh,
        roots: List,
    ) -> List {
        program.stage(self.stage);
        let parents = program.list(ListKind::LeafParents);
        let mut nodes = roots;
        for step in 1..bvh.steps.max(2) {
            nodes = program.refine(self.descend, parents, nodes);
            bvh.expand_after(program, step);
        }
        parents
    }

    /// Skins the clusters of these parents that may meet, and lists in `near` the parents that have any.
    pub(crate) fn skin_near(&self, program: &mut Program, parents: List, near: List) {
        program.fill(self.request, (), parents, near);
        skin_requested(program);
        program.stage(self.stage);
    }

    /// Takes the last step. It gives the pairs of clusters whose boxes meet even when they are skinned.
    pub(crate) fn find_clusters(&self, program: &mut Program, parents: List) -> List {
        let near = program.list_after(parents);
        self.skin_near(program, parents, near);
        program.refine(self.pair, (), near)
    }
}

//! Descends both trees of each pair to the pairs of clusters whose boxes meet.

use super::descent::Descent;
use super::skinning::skin_needed;
use crate::detect::frame::inputs::Cast;
use crate::detect::frame::program::Program;
use crate::detect::resources::arguments::{List, Parents};
use crate::detect::resources::kernels::{
    DESCEND_MOVING, DESCEND_NEAR, DESCEND_PAIRS, Kernel, NEED_CLUSTERS, NEED_MOVING, NEED_NEAR,
    PAIR_CLUSTERS, PAIR_MOVING_CLUSTERS, PAIR_NEAR,
};
use crate::detect::resources::lists::ListKind;

/// What it takes for two boxes to meet, as the kernels that ask it.
pub(crate) struct Culling {
    stage: &'static str,
    descend: &'static Kernel<Parents>,
    need: &'static Kernel<()>,
    pair: &'static Kernel<()>,
}

pub(crate) static OVERLAPPING: Culling = Culling {
    stage: "clusters",
    descend: &DESCEND_PAIRS,
    need: &NEED_CLUSTERS,
    pair: &PAIR_CLUSTERS,
};
pub(crate) static WITHIN_REACH: Culling = Culling {
    stage: "distance",
    descend: &DESCEND_NEAR,
    need: &NEED_NEAR,
    pair: &PAIR_NEAR,
};
pub(crate) static ON_A_LEG: Culling = Culling {
    stage: "sweeps",
    descend: &DESCEND_MOVING,
    need: &NEED_MOVING,
    pair: &PAIR_MOVING_CLUSTERS,
};

/// Uploads a list of subjects, each with the two roots of its pair. A pair may be its own subject.
pub(crate) fn root_pairs(
    program: &mut Program,
    cast: Cast,
    subjects: impl Iterator<Item = (usize, usize)>,
) -> List {
    program.upload_list(subjects.map(|(subject, pair)| {
        let [a, b] = cast
            .plan
            .actors_of(pair)
            .map(|actor| actor.model.data.bvh.root_index());
        [subject, a, b, 0]
    }))
}

impl Culling {
    /// Descends from the roots to the pairs of parents that meet: nodes with only clusters below them.
    pub(crate) fn find_parents(
        &self,
        program: &mut Program,
        descent: Descent,
        roots: List,
    ) -> List {
        program.stage(self.stage);
        let parents = program.list(ListKind::Parents);
        let mut nodes = roots;
        for step in 1..descent.steps.max(2) {
            nodes = program.refine(self.descend, Parents { parents }, nodes);
            descent.open_after(program, step);
        }
        parents
    }

    /// Skins the clusters of these parents that may meet, and lists in `near` the parents that have any.
    pub(crate) fn skin_near(&self, program: &mut Program, parents: List, near: List) {
        program.fill(self.need, (), parents, near);
        skin_needed(program);
        program.stage(self.stage);
    }

    /// Takes the last step. It gives the pairs of clusters whose boxes meet even when they are skinned.
    pub(crate) fn find_clusters(&self, program: &mut Program, parents: List) -> List {
        let near = program.list_after(parents);
        self.skin_near(program, parents, near);
        program.refine(self.pair, (), near)
    }
}

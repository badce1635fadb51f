//! Descends both trees of each pair to the pairs of clusters whose boxes overlap.

use super::descent::Descent;
use super::skinning::skin_needed;
use crate::detect::frame::batches::Batch;
use crate::detect::frame::cast::Cast;
use crate::detect::frame::program::Program;
use crate::detect::resources::arguments::{List, Parents};
use crate::detect::resources::kernels::{DESCEND_PAIRS, NEED_CLUSTERS, PAIR_CLUSTERS};
use crate::detect::resources::lists::ListKind;

/// Uploads a list of a batch's pairs, each with its two roots.
pub(crate) fn root_pairs(program: &mut Program, cast: Cast, batch: &Batch) -> List {
    program.upload_list(batch.subjects.clone().map(|pair| {
        let [a, b] = cast
            .plan
            .actors_of(pair)
            .map(|actor| actor.model.data.tree.root_index());
        [pair, a, b, 0]
    }))
}

/// Descends from the roots to the overlapping pairs of parents: nodes with only clusters below them.
pub(crate) fn find_parent_pairs(program: &mut Program, descent: Descent, roots: List) -> List {
    program.stage("clusters");
    let parents = program.list(ListKind::Parents);
    let mut nodes = roots;
    for step in 1..descent.steps.max(2) {
        nodes = program.refine(&DESCEND_PAIRS, Parents { parents }, nodes);
        descent.open_after(program, step);
    }
    parents
}

/// Skins the clusters of these parents that may touch, and lists in `near` the parents that have any.
pub(crate) fn skin_near(program: &mut Program, parents: List, near: List) {
    program.fill(&NEED_CLUSTERS, (), parents, near);
    skin_needed(program);
    program.stage("clusters");
}

/// Takes the last step. It gives the pairs of clusters whose boxes overlap even when they are skinned.
pub(crate) fn find_cluster_pairs(program: &mut Program, parents: List) -> List {
    let near = program.list_after(parents);
    skin_near(program, parents, near);
    program.refine(&PAIR_CLUSTERS, (), near)
}

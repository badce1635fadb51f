//! Descends both trees of each pair to the pairs of clusters whose boxes overlap.

use super::descent::Descent;
use super::skinning::skin_needed;
use crate::detect::frame::batches::Batch;
use crate::detect::frame::cast::Cast;
use crate::detect::frame::program::Program;
use crate::detect::resources::arguments::{List, Step};
use crate::detect::resources::kernels::{DESCEND_PAIRS, TIGHTEN_PAIRS};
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

/// Descends from the roots to the overlapping pairs of nodes that are one step above the clusters.
pub(crate) fn find_parent_pairs(program: &mut Program, descent: Descent, roots: List) -> List {
    program.stage("clusters");
    descent.to_parents(program, roots, |program, nodes, ends_at_parents| {
        let children = if ends_at_parents {
            program.list(ListKind::Parents)
        } else {
            program.list_after(nodes)
        };
        program.fill(&DESCEND_PAIRS, Step { is_last: 0 }, nodes, children);
        children
    })
}

/// Takes the last step and skins the clusters. It gives the pairs whose boxes overlap even then.
pub(crate) fn find_cluster_pairs(program: &mut Program, parents: List) -> List {
    let cluster_pairs = program.refine(&DESCEND_PAIRS, Step { is_last: 1 }, parents);
    skin_needed(program);
    program.stage("clusters");
    program.refine(&TIGHTEN_PAIRS, (), cluster_pairs)
}

//! Descends both trees of each pair to the pairs of clusters whose boxes overlap.

use super::descent::Descent;
use super::skinning::skin_needed;
use crate::detect::frame::batches::Batch;
use crate::detect::frame::cast::Cast;
use crate::detect::frame::program::Program;
use crate::detect::resources::arguments::{List, Parents};
use crate::detect::resources::kernels::{
    DESCEND_PAIRS, OPEN_PARENTS, PAIR_CLUSTERS, TIGHTEN_PAIRS,
};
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
    let List {
        header_word,
        first_row,
        capacity,
    } = parents;
    let arguments = Parents {
        header_word,
        first_row,
        capacity,
    };
    let mut nodes = roots;
    for step in 1..descent.steps.max(2) {
        nodes = program.refine(&DESCEND_PAIRS, arguments, nodes);
        if step + 1 < descent.steps {
            descent.open_after(program, step);
        }
    }
    parents
}

/// Takes the last step and skins the clusters. It gives the pairs whose boxes overlap even then, in a
/// list to hand on or in one that is kept.
pub(crate) fn find_cluster_pairs(
    program: &mut Program,
    descent: Descent,
    parents: List,
    kept_as: Option<ListKind>,
) -> List {
    if descent.opens_after(descent.steps - 1) {
        program.run(&OPEN_PARENTS, (), parents);
        descent.open_after(program, descent.steps - 1);
    }
    let cluster_pairs = program.refine(&PAIR_CLUSTERS, (), parents);
    skin_needed(program);
    program.stage("clusters");
    let overlapping = match kept_as {
        Some(kind) => program.list(kind),
        None => program.list_after(cluster_pairs),
    };
    program.fill(&TIGHTEN_PAIRS, (), cluster_pairs, overlapping);
    overlapping
}

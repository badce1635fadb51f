//! From a model's triangles to what each node of its file loses.

use std::collections::{BTreeMap, BTreeSet};

use crate::error::{Result, require};
use crate::model::Model;

/// Triangles of one mesh, each as its submesh and its index within that.
pub(super) type Loss = BTreeSet<(usize, usize)>;

/// What every instance of a node loses, for each node of the model that has a mesh.
pub(super) fn of_each_node(model: &Model, triangles: &[u32]) -> Result<BTreeMap<usize, Loss>> {
    let count = model.triangle_count();
    let mut is_lost = vec![false; count];
    for &triangle in triangles {
        require!(
            (triangle as usize) < count,
            "triangle {triangle} does not exist: the model has {count}"
        );
        is_lost[triangle as usize] = true;
    }
    require!(
        is_lost.contains(&false),
        "all its {count} triangles would be removed, and a model needs one"
    );
    let mut losses = BTreeMap::<usize, Loss>::new();
    for mesh in &model.data.surface.meshes {
        let mut loss = Loss::new();
        for (index, submesh) in mesh.submeshes.iter().enumerate() {
            let own = is_lost[submesh.triangles.clone()].iter().enumerate();
            loss.extend(own.filter(|(_, lost)| **lost).map(|(n, _)| (index, n)));
        }
        (losses.entry(mesh.node))
            .and_modify(|of_others| *of_others = &*of_others & &loss)
            .or_insert(loss);
    }
    Ok(losses)
}

/// Groups the nodes of one mesh by what they lose. Those that lose nothing come first, and a node
/// that the model does not show is one of them.
pub(super) fn grouped(
    nodes: &[usize],
    losses: &BTreeMap<usize, Loss>,
) -> BTreeMap<Loss, Vec<usize>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for &node in nodes {
        let loss = losses.get(&node).cloned().unwrap_or_default();
        groups.entry(loss).or_default().push(node);
    }
    groups
}

/// One group, which loses only what all of these lose.
pub(super) fn merged(groups: BTreeMap<Loss, Vec<usize>>) -> BTreeMap<Loss, Vec<usize>> {
    let merge = |(loss, nodes): (Loss, Vec<_>), (other, others): (Loss, Vec<_>)| {
        (&loss & &other, [nodes, others].concat())
    };
    groups.into_iter().reduce(merge).into_iter().collect()
}

//! The rims of a model's wide openings: the closed loops of edges that no wall cancels.

use rustc_hash::FxHashMap;

use super::cluster::Cluster;
use super::disjoint::DisjointSets;

/// An open edge, the way that its wall counts as wound.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RimEdge {
    /// The cluster that has it.
    pub node: u32,
    /// From and to, among that cluster's vertices.
    pub ends: [u8; 2],
}

#[derive(Debug)]
pub(crate) struct Rim {
    /// That of its walls.
    pub group: u8,
    pub edges: Vec<RimEdge>,
}

/// Takes each cluster with its node. The rims are sorted by group.
pub(super) fn find<'a>(clusters: impl Iterator<Item = (u32, &'a Cluster)>) -> Vec<Rim> {
    // Each end gets a number, by its group and its vertex in the model.
    let (mut numbers, mut edges) = (FxHashMap::default(), Vec::new());
    for (node, cluster) in clusters {
        for (corners, wall) in
            (cluster.triangles.iter()).filter_map(|one| Some((one.corners, one.wall?)))
        {
            for edge in (0..3).filter(|edge| wall.open_edges >> edge & 1 == 1) {
                let mut ends = [corners[edge], corners[(edge + 1) % 3]];
                if wall.is_reversed {
                    ends.reverse();
                }
                let numbered = ends.map(|end| {
                    let next = numbers.len() as u32;
                    *numbers
                        .entry((wall.group, cluster.vertices[usize::from(end)]))
                        .or_insert(next)
                });
                edges.push((wall.group, numbered, RimEdge { node, ends }));
            }
        }
    }
    let mut loops = DisjointSets::new(numbers.len());
    edges
        .iter()
        .for_each(|&(_, [from, to], _)| loops.join(from, to, false));
    let mut edges = Vec::from_iter(
        edges
            .into_iter()
            .map(|(group, [from, _], edge)| ((group, loops.root(from)), edge)),
    );
    edges.sort_by_key(|&(rim, _)| rim);
    let rims = edges.chunk_by(|one, next| one.0 == next.0);
    rims.map(|same| Rim {
        group: same[0].0.0,
        edges: same.iter().map(|&(_, edge)| edge).collect(),
    })
    .collect()
}

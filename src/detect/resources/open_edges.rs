//! Lists a model's open edges, which the winding number sums.
//!
//! Each has one record. They are sorted by their group of walls, for a search that needs all of a
//! group. They are also linked cluster by cluster, for a descent that arrives at one cluster.

use super::constants::NONE;
use super::records::OpenEdge;
use super::rows::{Row, append};
use crate::model::bvh::Bvh;
use crate::model::inside::wall::WALL_GROUPS;

pub(super) fn row_count(bvh: &Bvh) -> usize {
    WALL_GROUPS + edges_of(bvh).count()
}

/// Appends a row for each group, and then the edges, to lie from `first_row` on.
/// It gives the row of each node's first edge, or `NONE`.
pub(super) fn pack(bvh: &Bvh, first_row: usize, rows: &mut Vec<Row>) -> Vec<u32> {
    let mut edges = Vec::from_iter(edges_of(bvh));
    edges.sort_by_key(|edge| edge.group);
    let row_of = |edge: usize| (first_row + WALL_GROUPS + edge) as u32;
    let start_of = |group: u32| row_of(edges.partition_point(|edge| edge.group < group));
    rows.extend((0..WALL_GROUPS as u32).map(|group| [start_of(group), start_of(group + 1), 0, 0]));
    let mut firsts = vec![NONE; bvh.nodes.len()];
    for (index, edge) in edges.iter_mut().enumerate().rev() {
        edge.next_row = std::mem::replace(&mut firsts[edge.node as usize], row_of(index));
    }
    append(rows, &edges);
    firsts
}

fn edges_of(bvh: &Bvh) -> impl Iterator<Item = OpenEdge> {
    let clusters = (0..).zip(&bvh.nodes);
    let clusters = clusters.filter_map(|(index, node)| Some((index, node.cluster.as_ref()?)));
    clusters.flat_map(|(node, cluster)| {
        let walls = (cluster.triangles.iter()).filter_map(|one| Some((one.corners, one.wall?)));
        walls.flat_map(move |(corners, wall)| {
            let open = (0..3).filter(move |edge| wall.open_edges >> edge & 1 == 1);
            open.map(move |edge| {
                let ends = [corners[edge], corners[(edge + 1) % 3]].map(u16::from);
                OpenEdge {
                    node,
                    ends: [wall.is_reversed, !wall.is_reversed].map(|end| ends[usize::from(end)]),
                    group: wall.group.into(),
                    next_row: NONE,
                }
            })
        })
    })
}

//! Lists a model's open edges, which the winding number sums.
//!
//! Each has one record. They are sorted by their group of walls and their rim, for a search that needs all of a
//! group. All but the chords are also linked cluster by cluster, for a descent that arrives at one cluster.

use super::constants::NONE;
use super::records::OpenEdge;
use super::rows::{Row, append};
use crate::model::bvh::Bvh;
use crate::model::inside::wall::WALL_GROUPS;

pub(super) fn row_count(bvh: &Bvh) -> usize {
    WALL_GROUPS
        + (bvh.rims.iter())
            .map(|rim| 1 + rim.edges.len())
            .sum::<usize>()
}

/// Appends a row for each group with the range of its rims, a row for each rim with the range of its edges' rows,
/// and then the edges. They are to lie from `first_row` on. It gives the row of each node's first edge, or `NONE`.
pub(super) fn pack(bvh: &Bvh, first_row: usize, rows: &mut Vec<Row>) -> Vec<u32> {
    let first_rim = |group: usize| {
        bvh.rims
            .partition_point(|rim| usize::from(rim.group) < group) as u32
    };
    rows.extend((0..WALL_GROUPS).map(|group| [first_rim(group), first_rim(group + 1), 0, 0]));

    let (mut firsts, mut edges) = (vec![NONE; bvh.nodes.len()], Vec::new());
    let row_of = |edge: usize| (first_row + WALL_GROUPS + bvh.rims.len() + edge) as u32;
    for rim in &bvh.rims {
        rows.push([
            row_of(edges.len()),
            row_of(edges.len() + rim.edges.len()),
            0,
            0,
        ]);
        for edge in &rim.edges {
            let next_row = match edge.is_chord {
                true => NONE,
                false => {
                    std::mem::replace(&mut firsts[edge.from.node as usize], row_of(edges.len()))
                }
            };
            edges.push(OpenEdge {
                from_node: edge.from.node,
                to_node: edge.to.node,
                ends_and_group: [edge.from.index, edge.to.index, rim.group, 0],
                next_row,
            });
        }
    }
    append(rows, &edges);
    firsts
}

//! Lists a model's open edges by their group of walls, for the winding number of a sounding.

use super::records::OpenEdge;
use super::rows::{Row, append};
use crate::model::bvh::Bvh;
use crate::model::inside::wall::WALL_GROUPS;

pub(super) fn row_count(tree: &Bvh) -> usize {
    WALL_GROUPS + edges_of(tree).count()
}

/// A row for each group, and then the edges. They are to lie from `first_row` on.
pub(super) fn pack(tree: &Bvh, first_row: usize, rows: &mut Vec<Row>) {
    let mut edges = Vec::from_iter(edges_of(tree));
    edges.sort_by_key(|edge| edge.group);
    let start_of = |group: u32| {
        (first_row + WALL_GROUPS + edges.partition_point(|edge| edge.group < group)) as u32
    };
    rows.extend((0..WALL_GROUPS as u32).map(|group| [start_of(group), start_of(group + 1), 0, 0]));
    append(rows, &edges);
}

fn edges_of(tree: &Bvh) -> impl Iterator<Item = OpenEdge> {
    let clusters = (0..).zip(&tree.nodes);
    let clusters = clusters.filter_map(|(index, node)| Some((index, node.cluster.as_ref()?)));
    clusters.flat_map(|(node, cluster)| {
        let walls = (cluster.triangles.iter()).filter_map(|one| Some((one.corners, one.wall?)));
        walls.flat_map(move |(corners, wall)| {
            let open = (0..3).filter(move |edge| wall.open_edges >> edge & 1 == 1);
            open.map(move |edge| {
                let ends = [corners[edge], corners[(edge + 1) % 3]].map(u32::from);
                OpenEdge {
                    node,
                    from: ends[usize::from(wall.is_reversed)],
                    to: ends[usize::from(!wall.is_reversed)],
                    group: wall.group.into(),
                }
            })
        })
    })
}

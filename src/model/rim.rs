//! The rims of a model's wide openings: the closed loops of edges that no wall cancels.
//!
//! The winding number sums a rim edge by edge only where it is near. So a long one is split into short runs that are each
//! closed by a chord, and the loop of those chords. Each chord counts once each way, which leaves the sum as it was.

use std::collections::BTreeMap;

use super::cluster::Cluster;

/// A rim of more than twice this many edges is split into runs of this many.
const RUN_EDGES: usize = 32;

/// A vertex, by the node of a cluster that has it and its index there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RimVertex {
    pub node: u32,
    pub index: u8,
}

/// An open edge, the way that its wall counts as wound, or a chord.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RimEdge {
    pub from: RimVertex,
    pub to: RimVertex,
    pub is_chord: bool,
}

#[derive(Debug)]
pub(crate) struct Rim {
    /// That of its walls.
    pub group: u8,
    pub edges: Vec<RimEdge>,
}

/// Takes each cluster with its node. The rims are sorted by group.
pub(super) fn find<'a>(clusters: impl Iterator<Item = (u32, &'a Cluster)>) -> Vec<Rim> {
    // By group and by the model's vertex: the edges that leave it, each with the vertex that it leads to.
    let mut leaving = BTreeMap::<_, Vec<_>>::new();
    for (node, cluster) in clusters {
        let walls = (cluster.triangles.iter()).filter_map(|one| Some((one.corners, one.wall?)));
        for (corners, wall) in walls {
            for edge in (0..3).filter(|edge| wall.open_edges >> edge & 1 == 1) {
                let mut ends = [corners[edge], corners[(edge + 1) % 3]];
                if wall.is_reversed {
                    ends.reverse();
                }
                let [start, end] = ends.map(|index| cluster.vertices[usize::from(index)]);
                let [from, to] = ends.map(|index| RimVertex { node, index });
                let edge = RimEdge {
                    from,
                    to,
                    is_chord: false,
                };
                leaving
                    .entry((wall.group, start))
                    .or_default()
                    .push((end, edge));
            }
        }
    }

    let mut rims = Vec::new();
    while let Some((&(group, mut vertex), _)) = leaving.first_key_value() {
        // As many open edges leave a vertex as reach it, so a walk can end only where it began.
        let mut edges = Vec::new();
        while let Some((next, edge)) = leaving.get_mut(&(group, vertex)).and_then(Vec::pop) {
            if leaving[&(group, vertex)].is_empty() {
                leaving.remove(&(group, vertex));
            }
            edges.push(edge);
            vertex = next;
        }
        add_split(&mut rims, group, edges);
    }
    rims
}

fn add_split(rims: &mut Vec<Rim>, group: u8, mut edges: Vec<RimEdge>) {
    while edges.len() > 2 * RUN_EDGES {
        let chord = |from, to| RimEdge {
            from,
            to,
            is_chord: true,
        };
        let close = |run: &[RimEdge]| {
            let (start, end) = (run[0].from, run[run.len() - 1].to);
            rims.push(Rim {
                group,
                edges: [run, &[chord(end, start)]].concat(),
            });
            chord(start, end)
        };
        edges = edges.chunks(RUN_EDGES).map(close).collect();
    }
    rims.push(Rim { group, edges });
}

//! Writes a model as the records that the shaders read.

use glam::Vec3;

use super::constants::{CORNER_BITS, IS_REVERSED, IS_WALL, LISTED_JOINTS, NONE, WALL_GROUP_SHIFT};
use super::records::{Cluster, Influence, JointBox, Morph, Node, Piece, Vertex};
use super::rows::{Row, append, rows_in};
use super::{leaf_parents, open_edges};
use crate::model::ModelData;
use crate::model::bvh::BvhNode;
use crate::model::cluster::{self, ClusterTriangle};
use crate::model::surface::Surface;

/// The rows at which each part of a model starts.
#[derive(Clone, Copy, Default)]
pub(crate) struct ModelRows {
    pub vertices: usize,
    influences: usize,
    morphs: usize,
    pub pieces: usize,
    /// The triangles as an index buffer, for `basic`.
    pub indices: usize,
    open_edges: usize,
    leaf_parents: usize,
    pub nodes: usize,
    /// What the nodes refer to.
    contents: usize,
    pub end: usize,
}

impl ModelRows {
    pub(crate) fn new(model: &ModelData, vertices: usize) -> Self {
        let (surface, bvh) = (&model.surface, &model.bvh);
        let influences = vertices + surface.positions.len() * rows_in::<Vertex>();
        let morphs = influences + surface.influences.len() * rows_in::<Influence>();
        let pieces = morphs + surface.morphs.len() * rows_in::<Morph>();
        let indices = pieces + model.pieces.len() * rows_in::<Piece>();
        let open_edges = indices + (3 * surface.triangles.len()).div_ceil(4);
        let leaf_parents = open_edges + open_edges::row_count(bvh);
        let nodes = leaf_parents + bvh.leaf_parents.len();
        let contents = nodes + bvh.nodes.len() * (rows_in::<Node>() + rows_in::<Cluster>());
        let end = contents + bvh.nodes.iter().map(content_rows).sum::<usize>();
        Self {
            vertices,
            influences,
            morphs,
            pieces,
            indices,
            open_edges,
            leaf_parents,
            nodes,
            contents,
            end,
        }
    }

    pub(crate) fn rows(&self) -> usize {
        self.end - self.vertices
    }
}

fn content_rows(node: &BvhNode) -> usize {
    let of_cluster = node.cluster.as_ref().map_or(0, |cluster| {
        let vertices = cluster.vertices.len();
        let weights = weight_rows(node).map_or(0, |each| (vertices * each).max(1));
        cluster.triangles.len().div_ceil(4) + vertices.div_ceil(4) + vertices + weights
    });
    node.joint_boxes.len() * rows_in::<JointBox>() + of_cluster
}

/// The rows of weights for each vertex of a cluster, unless it has too many joints to list.
fn weight_rows(node: &BvhNode) -> Option<usize> {
    match node.joint_boxes.len() {
        1 => Some(0),
        joints => (joints <= LISTED_JOINTS as usize).then(|| joints.div_ceil(4)),
    }
}

/// A model's rows, to lie where `model_rows` says.
pub(crate) fn pack(model: &ModelData, model_rows: &ModelRows) -> Vec<Row> {
    let mut rows = Vec::with_capacity(model_rows.rows());
    pack_vertices(&model.surface, model_rows, &mut rows);
    pack_pieces(model, &mut rows);
    append(&mut rows, &model.surface.triangles);
    let first_open_edges = open_edges::pack(&model.bvh, model_rows.open_edges, &mut rows);
    leaf_parents::pack(model, &mut rows);

    let mut contents = Contents {
        first_row: model_rows.contents,
        rows: Vec::new(),
    };
    let mut parents = vec![None; model.bvh.nodes.len()];
    for (index, node) in model.bvh.nodes.iter().enumerate() {
        parents[node.children.clone()].fill(Some(index));
    }
    for (index, node) in model.bvh.nodes.iter().enumerate() {
        let first_sibling =
            parents[index].map_or(index, |parent| model.bvh.nodes[parent].children.start);
        let record = Node {
            first_sibling: first_sibling as u32,
            parent: parents[index].map_or(NONE, |parent| parent as u32),
            open_edges_row: model_rows.open_edges as u32,
            leaf_parents_row: (model_rows.leaf_parents + node.leaf_parents.start) as u32,
            leaf_parent_count: node.leaf_parents.len() as u32,
            ..pack_node(model, index, &mut contents)
        };
        append(&mut rows, &[record]);
        let cluster = node.cluster.as_ref();
        let cluster = cluster.map(|one| pack_cluster(&model.surface, node, one, &mut contents));
        let cluster = Cluster {
            first_open_edge: first_open_edges[index],
            ..cluster.unwrap_or_default()
        };
        append(&mut rows, &[cluster]);
    }
    rows.append(&mut contents.rows);
    rows
}

/// What the nodes refer to.
struct Contents {
    first_row: usize,
    rows: Vec<Row>,
}

impl Contents {
    /// Gives the records' first row.
    fn add<T: bytemuck::Pod>(&mut self, records: impl Iterator<Item = T>) -> u32 {
        let first = self.first_row + self.rows.len();
        append(&mut self.rows, &records.collect::<Vec<_>>());
        first as u32
    }
}

fn pack_vertices(surface: &Surface, model_rows: &ModelRows, rows: &mut Vec<Row>) {
    let influence_row = |index: u32| model_rows.influences as u32 + index;
    let morph_row = |index: u32| model_rows.morphs as u32 + index * rows_in::<Morph>() as u32;
    for (vertex, morphs) in surface.morph_ranges.iter().enumerate() {
        let record = Vertex {
            position: surface.positions[vertex],
            influences_row: influence_row(surface.influence_ranges[vertex].start),
            normal: surface.normals[vertex],
            morphs_row: if morphs.is_empty() {
                NONE
            } else {
                morph_row(morphs.start)
            },
        };
        append(rows, &[record]);
    }
    // Neighbours may share their influences.
    for range in surface
        .influence_ranges
        .chunk_by(|one, next| one == next)
        .map(|same| &same[0])
    {
        for index in range.clone() {
            let influence = surface.influences[index as usize];
            let record = Influence {
                joint: influence.joint,
                weight: influence.weight,
                bone: surface.joints[influence.joint as usize].node as u32,
                next_row: if index + 1 < range.end {
                    influence_row(index + 1)
                } else {
                    NONE
                },
            };
            append(rows, &[record]);
        }
    }
    for range in &surface.morph_ranges {
        for index in range.clone() {
            let morph = surface.morphs[index as usize];
            let record = Morph {
                position: morph.position,
                morph_target: morph.target,
                normal: morph.normal,
                next_row: if index + 1 < range.end {
                    morph_row(index + 1)
                } else {
                    NONE
                },
            };
            append(rows, &[record]);
        }
    }
}

fn pack_pieces(model: &ModelData, rows: &mut Vec<Row>) {
    let nodes = &model.bvh.nodes;
    let mut subtree_of_triangle = vec![0; model.surface.triangles.len()];
    for subtree in model.bvh.levels[0].clone() {
        let mut below = vec![subtree];
        while let Some(node) = below.pop() {
            below.extend(nodes[node].children.clone());
            let triangles = nodes[node]
                .cluster
                .iter()
                .flat_map(|cluster| &cluster.triangles);
            for source in triangles.filter_map(|triangle| triangle.source) {
                subtree_of_triangle[source as usize] = subtree as u32;
            }
        }
    }
    for piece in &model.pieces {
        let subtree = subtree_of_triangle[piece.triangle as usize];
        append(
            rows,
            &[Piece {
                vertex: piece.vertex,
                subtree,
                unused: [0; 2],
            }],
        );
    }
}

fn pack_node(model: &ModelData, index: usize, contents: &mut Contents) -> Node {
    let nodes = &model.bvh.nodes;
    let node = &nodes[index];
    let children = if node.cluster.is_some() {
        index..index + 1
    } else {
        node.children.clone()
    };
    let those = |passes: fn(&BvhNode) -> bool| {
        let children = nodes[children.clone()].iter().zip(0..);
        children
            .map(|(child, bit)| u32::from(passes(child)) << bit)
            .sum()
    };
    let joint_boxes = node.joint_boxes.iter().map(|one| JointBox {
        low: one.bind.min.into(),
        joint: one.joint,
        high: one.bind.max.into(),
        most_weight: one.most_weight,
    });
    let own_joint = node
        .joint_boxes
        .first()
        .map(|one| model.surface.joints[one.joint as usize]);
    Node {
        first_child: children.start as u32,
        child_count: children.len() as u32,
        unexpanded_children: those(|child| {
            child.cluster.is_none() && !child.joint_boxes.is_empty()
        }),
        joint_boxes_row: contents.add(joint_boxes),
        joint_box_count: node.joint_boxes.len() as u32,
        mesh: node.mesh,
        bone: own_joint.map_or(NONE, |joint| joint.node as u32),
        wall_groups: node.wall_groups,
        open_groups: node.open_groups,
        is_cluster: node.cluster.is_some().into(),
        tall_children: if node.height > 1 {
            those(|child| child.height > 1)
        } else {
            NONE
        },
        ..Node::default()
    }
}

fn pack_cluster(
    surface: &Surface,
    node: &BvhNode,
    cluster: &cluster::Cluster,
    contents: &mut Contents,
) -> Cluster {
    let mut triangles_of_vertex = vec![0; cluster.vertices.len()];
    for (triangle, bit) in cluster.triangles.iter().zip(0..) {
        for corner in triangle.corners {
            triangles_of_vertex[corner as usize] |= 1 << bit;
        }
    }
    let vertices = || cluster.vertices.iter().map(|&vertex| vertex as usize);
    let bind_rows = vertices()
        .zip(triangles_of_vertex)
        .map(|(vertex, triangles)| {
            let Vec3 { x, y, z } = surface.positions[vertex];
            [x.to_bits(), y.to_bits(), z.to_bits(), triangles]
        });
    let mut record = Cluster {
        vertex_count: cluster.vertices.len() as u32,
        triangles_row: contents.add(cluster.triangles.iter().map(triangle_word)),
        surface_triangles: cluster.mask(|_| true),
        mixed_triangles: cluster.mask(|triangle| triangle.is_mixed),
        vertex_list_row: contents.add(cluster.vertices.iter().copied()),
        bind_row: contents.add(bind_rows),
        weights_row: NONE,
        has_morphs: vertices()
            .any(|vertex| !surface.morphs_of(vertex).is_empty())
            .into(),
        mesh: node.mesh,
        ..Cluster::default()
    };
    if let Some(rows) = weight_rows(node) {
        let mut joints: Vec<_> = node.joint_boxes.iter().map(|one| one.joint).collect();
        joints.sort_unstable();
        let weights_of = |vertex| {
            let weight = move |joint: Option<&u32>| {
                let mut influences = surface.influences_of(vertex).iter();
                influences
                    .find(|one| Some(&one.joint) == joint)
                    .map_or(0.0, |one| one.weight)
            };
            let joints = &joints;
            (0..4 * rows.max(1)).map(move |n| weight(joints.get(n)))
        };
        let listed = if rows == 0 { 1 } else { cluster.vertices.len() };
        record.weights_row = contents.add(vertices().take(listed).flat_map(weights_of));
        record.weight_rows = rows as u32;
        record.joints = std::array::from_fn(|n| *joints.get(n).unwrap_or(&joints[0]) as u16);
    }
    record
}

fn triangle_word(triangle: &ClusterTriangle) -> u32 {
    let [a, b, c] = triangle.corners.map(u32::from);
    let wall = triangle.wall.map_or(0, |wall| {
        let facing = if wall.is_reversed {
            IS_WALL | IS_REVERSED
        } else {
            IS_WALL
        };
        facing | u32::from(wall.group) << WALL_GROUP_SHIFT
    });
    a | b << CORNER_BITS | c << (2 * CORNER_BITS) | wall
}

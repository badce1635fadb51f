//! The bounding volume hierarchy (BVH) over a model's clusters. It is built once, from the top down,
//! with up to eight children to a node. The GPU refits it in each frame, and descends it: see `detect/bvh`.
//!
//! A **joint subtree** has all the triangles of one mesh that mostly follow one joint. Any node in it can
//! be bounded from the joints alone. The **top-level nodes** are the few above the joint subtrees, and
//! are bounded from their children. So a frame refits only those and the subtrees' roots, and goes
//! further down only where something reaches a subtree.

use std::ops::Range;

use glam::Affine3A;

use super::aabb::Aabb;
use super::bounds::JointBox;
use super::cluster::{CLUSTER_TRIANGLES, Cluster, Facet};
use super::inside::Enclosure;
use super::rim::{self, Rim};
use super::spatial::{self, Run};
use super::surface::{Mesh, Surface};

/// The most children of a node.
pub(crate) const BVH_WIDTH: usize = 8;
/// One invocation skins a cluster or opens a node, and lavapipe silently ends its loops after 65,535 rounds.
const MOST_TERMS: usize = 30_000;

#[derive(Debug, Default)]
pub(crate) struct BvhNode {
    /// A cluster has none.
    pub children: Range<usize>,
    pub cluster: Option<Cluster>,
    /// The most steps from here to a cluster.
    pub height: usize,
    pub mesh: u32,
    /// The joint subtree's own joint comes first. A top-level node has none.
    pub joint_boxes: Vec<JointBox>,
    /// A bit for each group that has a wall below, and for each that has an open edge.
    pub wall_groups: u32,
    pub open_groups: u32,
    /// Its part of [`Bvh::leaf_parents`]: those below it or, if there are none, itself or its parent.
    pub leaf_parents: Range<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Bvh {
    /// Children come before their parents, and the root is last.
    pub nodes: Vec<BvhNode>,
    /// The joint subtrees' roots, and then the top-level nodes, level by level. There are at least two.
    pub levels: Vec<Range<usize>>,
    /// Where a descent of two BVHs ends, in depth-first order: the nodes that have only clusters below them, and
    /// the clusters that have no such parent.
    pub leaf_parents: Vec<usize>,
    pub rims: Vec<Rim>,
    /// How many vertices all its clusters have.
    pub cluster_vertices: usize,
    /// A joint subtree has so many joints that one invocation could not bound all the children of a node.
    pub is_too_heavy_to_expand: bool,
}

impl Bvh {
    /// `triangles` are the surface's, with the vertices welded that always coincide.
    pub(super) fn new(
        surface: &Surface,
        triangles: &[[u32; 3]],
        enclosure: &Enclosure,
        rest_palette: &[Affine3A],
    ) -> Self {
        let mut bvh = Self::default();
        let mut subtrees = Vec::new();
        for (index, mesh) in (0..).zip(&surface.meshes) {
            let mut facets = facets_of(surface, mesh, triangles, enclosure);
            facets.sort_by_key(|(_, facet)| facet.joint);
            let size = cluster_size(surface, mesh);
            for facets in facets.chunk_by_mut(|(_, one), (_, next)| one.joint == next.joint) {
                let clusters = facets.len().div_ceil(size);
                let subtree = bvh.grow(surface, index, size, (facets, clusters));
                bvh.is_too_heavy_to_expand |= subtree.joint_boxes.len() * BVH_WIDTH > MOST_TERMS;
                let JointBox { joint, bind, .. } = subtree.joint_boxes[0];
                subtrees.push((bind.moved(&rest_palette[joint as usize]), subtree));
            }
        }
        sort_for_top_level(&mut subtrees);
        let mut level = bvh.add(subtrees.into_iter().map(|(_, subtree)| subtree));
        bvh.levels.push(level.clone());
        while level.len() > 1 || bvh.levels.len() == 1 {
            let families = level
                .clone()
                .step_by(BVH_WIDTH)
                .map(|first| first..level.end.min(first + BVH_WIDTH));
            let parents: Vec<_> = families.map(|children| bvh.parent_of(children)).collect();
            level = bvh.add(parents);
            bvh.levels.push(level.clone());
        }
        bvh.list_leaf_parents(bvh.root_index());
        let clusters = bvh.nodes.iter().flat_map(|node| &node.cluster);
        bvh.cluster_vertices = clusters.map(|cluster| cluster.vertices.len()).sum();
        let nodes = (0..).zip(&bvh.nodes);
        bvh.rims =
            rim::find(nodes.filter_map(|(index, node)| Some((index, node.cluster.as_ref()?))));
        bvh
    }

    /// Its room among the GPU's boxes: one for each node, and then one for each rim.
    pub(crate) fn box_count(&self) -> usize {
        self.nodes.len() + self.rims.len()
    }

    pub(crate) fn root_index(&self) -> usize {
        self.nodes.len() - 1
    }

    pub(crate) fn root(&self) -> &BvhNode {
        &self.nodes[self.root_index()]
    }

    pub(crate) fn nodes_of_height(&self, height: usize) -> impl Iterator<Item = usize> {
        (0..self.nodes.len()).filter(move |&node| self.nodes[node].height == height)
    }

    /// The steps from the root down to the joint subtrees.
    pub(crate) fn top_level_height(&self) -> usize {
        self.levels.len() - 1
    }

    fn add(&mut self, nodes: impl IntoIterator<Item = BvhNode>) -> Range<usize> {
        let first = self.nodes.len();
        self.nodes.extend(nodes);
        first..self.nodes.len()
    }

    fn parent_of(&self, children: Range<usize>) -> BvhNode {
        let mut parent = BvhNode {
            children: children.clone(),
            ..BvhNode::default()
        };
        for child in &self.nodes[children] {
            parent.height = parent.height.max(child.height + 1);
            parent.wall_groups |= child.wall_groups;
            parent.open_groups |= child.open_groups;
        }
        parent
    }

    /// Makes a node over some clusters of a joint subtree, and adds the nodes below it.
    fn grow(
        &mut self,
        surface: &Surface,
        mesh: u32,
        cluster_size: usize,
        (facets, clusters): Run<Facet>,
    ) -> BvhNode {
        let joint = facets[0].1.joint;
        let mut node = if clusters == 1 {
            leaf(surface, facets.iter().map(|&(_, facet)| facet).collect())
        } else {
            // Children of equal size, rather than full ones and a crumb.
            let count = clusters.div_ceil(largest_family(clusters));
            let runs =
                spatial::split_tightly((facets, clusters), clusters.div_ceil(count), cluster_size);
            let children = runs
                .into_iter()
                .map(|run| self.grow(surface, mesh, cluster_size, run));
            let children = Vec::from_iter(children);
            let boxes = children.iter().flat_map(|child| &child.joint_boxes);
            let joint_boxes = JointBox::merged(boxes.copied());
            let children = self.add(children);
            BvhNode {
                joint_boxes,
                ..self.parent_of(children)
            }
        };
        node.mesh = mesh;
        node.joint_boxes
            .sort_by_key(|joint_box| joint_box.joint != joint);
        node
    }

    fn list_leaf_parents(&mut self, node: usize) {
        let (first, children) = (self.leaf_parents.len(), self.nodes[node].children.clone());
        if self.nodes[node].height > 1 {
            children.for_each(|child| self.list_leaf_parents(child));
        } else {
            self.leaf_parents.push(node);
            children.for_each(|child| self.nodes[child].leaf_parents = first..first + 1);
        }
        self.nodes[node].leaf_parents = first..self.leaf_parents.len();
    }
}

fn leaf(surface: &Surface, facets: Vec<Facet>) -> BvhNode {
    let mut node = BvhNode::default();
    for wall in facets.iter().filter_map(|facet| facet.wall) {
        node.wall_groups |= 1 << wall.group;
        node.open_groups |= u32::from(wall.open_edges != 0) << wall.group;
    }
    let cluster = node.cluster.insert(Cluster::new(surface, facets));
    node.joint_boxes = JointBox::around(surface, cluster.vertices.iter().copied());
    node
}

/// The most leaves that one child of a node over this many can have, in the lowest BVH.
fn largest_family(leaves: usize) -> usize {
    BVH_WIDTH.pow((leaves - 1).ilog(BVH_WIDTH))
}

/// Orders joint subtrees so that each aligned run of `BVH_WIDTH` is compact, and each run of such runs.
fn sort_for_top_level(subtrees: &mut [(Aabb, BvhNode)]) {
    if subtrees.len() > BVH_WIDTH {
        let count = subtrees.len();
        for (run, _) in spatial::split_tightly((subtrees, count), largest_family(count), 1) {
            sort_for_top_level(run);
        }
    }
}

fn cluster_size(surface: &Surface, mesh: &Mesh) -> usize {
    let terms = |vertex| surface.influences_of(vertex).len() + surface.morphs_of(vertex).len();
    let most_terms = mesh.vertices.clone().map(terms).max().unwrap_or(1);
    (MOST_TERMS / (3 * most_terms)).min(CLUSTER_TRIANGLES)
}

/// A mesh's triangles and caps, each with its place in bind space.
fn facets_of(
    surface: &Surface,
    mesh: &Mesh,
    triangles: &[[u32; 3]],
    enclosure: &Enclosure,
) -> Vec<(Aabb, Facet)> {
    let own = (mesh.triangles.clone())
        .map(|index| (triangles[index], enclosure.walls[index], Some(index as u32)));
    let [first, end] = [mesh.vertices.start, mesh.vertices.end].map(|vertex| {
        enclosure
            .caps
            .partition_point(|cap| (cap.corners[0] as usize) < vertex)
    });
    let caps = enclosure.caps[first..end]
        .iter()
        .map(|cap| (cap.corners, Some(cap.wall), None));
    let place = |(corners, wall, source): ([u32; 3], _, _)| {
        let around = Aabb::around(corners.map(|vertex| surface.positions[vertex as usize]));
        (around, Facet::new(surface, corners, wall, source))
    };
    own.chain(caps).map(place).collect()
}

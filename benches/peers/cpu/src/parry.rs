//! parry3d's triangle mesh.

use parry3d::math::{Pose, Vector};
use parry3d::partitioning::BvhNode;
use parry3d::query::{ClosestPoints, closest_points};
use parry3d::shape::TriMesh;

use crate::body::{Body, triangles_cross};

impl Body for TriMesh {
    fn build(points: Vec<Vector>, triangles: Vec<[u32; 3]>) -> Self {
        Self::new(points, triangles).expect("a body has triangles")
    }

    fn refit(&mut self, skin: impl FnOnce(&mut [Vector])) {
        self.update_vertices(skin);
    }

    /// Both trees are descended together, down to the first crossing. `intersection_test` is
    /// slower: it descends the second tree from its root for each triangle of the first.
    fn crosses(&self, other: &Self) -> bool {
        (self.bvh().leaf_pairs(other.bvh(), BvhNode::intersects))
            .any(|(own, its)| triangles_cross(&self.triangle(own), &other.triangle(its)))
    }
}

/// parry3d's own query, which the margin lets skip most of both trees.
pub fn distance_within(one: &TriMesh, other: &TriMesh, margin: f32) -> Option<f32> {
    let found = closest_points(&Pose::IDENTITY, one, &Pose::IDENTITY, other, margin);
    match found.expect("parry3d measures two meshes") {
        ClosestPoints::Intersecting => Some(0.0),
        ClosestPoints::WithinMargin(own, its) => Some(own.distance(its)),
        ClosestPoints::Disjoint => None,
    }
}

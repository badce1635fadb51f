//! What a peer does for one actor, and the test that every peer's traversal ends in.

use parry3d::math::{Pose, Vector};
use parry3d::query::details::intersection_test_support_map_support_map;
use parry3d::shape::Triangle;

/// An actor's triangles in world space, under a library's tree.
pub trait Body: Send + Sync {
    fn build(points: Vec<Vector>, triangles: Vec<[u32; 3]>) -> Self;

    /// Lets `skin` move the vertices, and fits the tree to them.
    fn refit(&mut self, skin: impl FnOnce(&mut [Vector]));

    fn crosses(&self, other: &Self) -> bool;
}

/// parry3d's own test of two triangles.
pub fn triangles_cross(one: &Triangle, other: &Triangle) -> bool {
    intersection_test_support_map_support_map(&Pose::IDENTITY, one, other)
}

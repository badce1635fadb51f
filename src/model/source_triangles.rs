//! From the triangles that shaders name to those of the model.

use super::bvh::Bvh;
use super::cluster::CLUSTER_TRIANGLES;

const NONE: u32 = u32::MAX;

/// What the BVH's clusters say too, in one small array. A crowd's report looks up tens of thousands.
pub(crate) struct SourceTriangles(Vec<u32>);

impl SourceTriangles {
    pub(super) fn new(bvh: &Bvh) -> Self {
        let mut sources = vec![NONE; bvh.nodes.len() * CLUSTER_TRIANGLES];
        for (node, own) in bvh.nodes.iter().zip(sources.chunks_mut(CLUSTER_TRIANGLES)) {
            let triangles = node.cluster.iter().flat_map(|cluster| &cluster.triangles);
            for (source, triangle) in own.iter_mut().zip(triangles) {
                *source = triangle.source.unwrap_or(NONE);
            }
        }
        Self(sources)
    }

    /// The model's index of a triangle that the shaders name by its cluster. A cap has none.
    #[inline]
    pub(crate) fn of(&self, triangle: u32) -> Option<u32> {
        Some(self.0[triangle as usize]).filter(|&source| source != NONE)
    }
}

//! Clusters: a few nearby triangles of one mesh, which mostly follow one joint and so stay together.

use super::inside::wall::Wall;
use super::surface::Surface;

/// The most triangles in a cluster. A set of them fits the bits of one word on the GPU.
pub(crate) const CLUSTER_TRIANGLES: usize = 32;
/// Rounding must not decide between equal weights. `shaders/query/bone.glsl` has the same margin.
const EQUAL_WEIGHTS: f32 = 1e-6;

#[derive(Debug)]
pub(crate) struct Cluster {
    /// Indices of the surface's vertices, without those that always coincide with another.
    pub vertices: Vec<u32>,
    /// Those of the surface, and then any caps.
    pub triangles: Vec<ClusterTriangle>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ClusterTriangle {
    /// Indices into the cluster's vertices.
    pub corners: [u8; 3],
    pub wall: Option<Wall>,
    /// Its index in the surface. A cap has none.
    pub source: Option<u32>,
    /// Somewhere on it, a joint other than the cluster's own may have the most weight.
    pub is_mixed: bool,
}

/// A triangle on its way into a cluster.
#[derive(Clone, Copy)]
pub(super) struct Facet {
    pub corners: [u32; 3],
    pub wall: Option<Wall>,
    pub source: Option<u32>,
    /// The joint with the largest weight on any corner.
    pub joint: u32,
}

impl Facet {
    pub(super) fn new(
        surface: &Surface,
        corners: [u32; 3],
        wall: Option<Wall>,
        source: Option<u32>,
    ) -> Self {
        let [first, rest @ ..] = corners.map(|vertex| heaviest(surface, vertex));
        let (joint, _) = rest
            .into_iter()
            .fold(first, |best, one| if one.1 > best.1 { one } else { best });
        Self {
            corners,
            wall,
            source,
            joint,
        }
    }
}

/// The joint with the most weight on a vertex, or the first of equals, and that weight.
fn heaviest(surface: &Surface, vertex: u32) -> (u32, f32) {
    let influences = surface.influences_of(vertex as usize).iter();
    influences.fold((0, -1.0), |best, one| {
        if one.weight > best.1 + EQUAL_WEIGHTS {
            (one.joint, one.weight)
        } else {
            best
        }
    })
}

impl Cluster {
    pub(super) fn new(surface: &Surface, mut facets: Vec<Facet>) -> Self {
        facets.sort_by_key(|facet| facet.source.unwrap_or(u32::MAX));
        let mut vertices = Vec::new();
        let triangles = facets.iter().map(|facet| ClusterTriangle {
            corners: facet
                .corners
                .map(|vertex| index_or_push(&mut vertices, vertex)),
            wall: facet.wall,
            source: facet.source,
            // Weights are linear, so a joint that leads at every corner leads throughout.
            is_mixed: facet
                .corners
                .iter()
                .any(|&vertex| heaviest(surface, vertex).0 != facet.joint),
        });
        let triangles = triangles.collect();
        Self {
            vertices,
            triangles,
        }
    }

    /// A bit for each triangle of the surface that passes a test.
    pub(crate) fn mask(&self, passes: impl Fn(&ClusterTriangle) -> bool) -> u32 {
        let triangles = self.triangles.iter().zip(0..);
        triangles
            .map(|(one, bit)| u32::from(one.source.is_some() && passes(one)) << bit)
            .sum()
    }
}

fn index_or_push(vertices: &mut Vec<u32>, vertex: u32) -> u8 {
    let index = vertices
        .iter()
        .position(|&known| known == vertex)
        .unwrap_or_else(|| {
            vertices.push(vertex);
            vertices.len() - 1
        });
    index as u8
}

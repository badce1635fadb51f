//! Clusters: a few nearby triangles of one mesh, which mostly follow one joint and so stay together.

use glam::Vec3;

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
    /// The joints besides its own that may have the most weight somewhere on it, in rising order.
    pub rivals: Vec<u32>,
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
    is_mixed: bool,
}

impl Facet {
    pub(super) fn new(
        surface: &Surface,
        corners: [u32; 3],
        wall: Option<Wall>,
        source: Option<u32>,
    ) -> Self {
        let leaders = corners.map(|vertex| heaviest(surface, vertex));
        let [first, rest @ ..] = leaders;
        let (joint, _) = rest
            .into_iter()
            .fold(first, |best, one| if one.1 > best.1 { one } else { best });
        Self {
            corners,
            wall,
            source,
            joint,
            // Weights are linear, so a joint that leads at every corner leads throughout.
            is_mixed: leaders.iter().any(|&(leader, _)| leader != joint),
        }
    }

    /// The joints that may have the most weight somewhere on it: all but those that are outweighed at each corner by
    /// one corner's leader, or by the mean of two.
    fn possible_leaders<'a>(&self, surface: &'a Surface) -> impl Iterator<Item = u32> + use<'a> {
        let influences = (self.corners).map(|vertex| surface.influences_of(vertex as usize));
        let weights_of = move |joint: u32| {
            Vec3::from(influences.map(|all| {
                let place = all.binary_search_by_key(&joint, |one| one.joint);
                place.map_or(0.0, |place| all[place].weight)
            }))
        };
        let [a, b, c] = (self.corners).map(|vertex| weights_of(heaviest(surface, vertex).0));
        let leaders = [a, b, c, a.midpoint(b), b.midpoint(c), c.midpoint(a)];
        let joints = influences.into_iter().flatten().map(|one| one.joint);
        joints.filter(move |&joint| {
            let own = weights_of(joint) + 4.0 * EQUAL_WEIGHTS;
            !leaders.iter().any(|leader| leader.cmpgt(own).all())
        })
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
            is_mixed: facet.is_mixed,
        });
        let triangles = triangles.collect();
        let mixed = facets.iter().filter(|facet| facet.is_mixed);
        let mut rivals = Vec::from_iter(mixed.flat_map(|facet| facet.possible_leaders(surface)));
        rivals.retain(|&joint| joint != facets[0].joint);
        rivals.sort_unstable();
        rivals.dedup();
        Self {
            vertices,
            triangles,
            rivals,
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

//! What holds of a model's triangles in any pose: their materials, their neighbours and which way they face.
//!
//! Each table is made when it is first asked for.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::OnceLock;

use glam::{Vec2, Vec3};
use rustc_hash::FxHashSet;

use super::opacity::{Coverage, Opacity};
use crate::Part;
use crate::model::Model;
use crate::model::cluster::CLUSTER_TRIANGLES;
use crate::model::inside::wall::Wall;
use crate::model::topology::group_by;

/// The indices of a mesh and of a material.
pub type MeshMaterial = (usize, Option<usize>);

pub struct Faces {
    pub model: Model,
    opacities: Vec<OnceLock<Opacity>>,
    /// For each triangle: its place among those of all clusters, and what containment knows of it.
    slots: OnceLock<Vec<(u32, Option<Wall>)>>,
    links: OnceLock<Links>,
}

/// Which triangles meet at each welded vertex.
struct Links {
    corners: Vec<[u32; 3]>,
    /// Three times a triangle's index plus a corner's, by vertex.
    by_vertex: Vec<u32>,
    starts: Vec<u32>,
}

impl Faces {
    pub fn new(model: &Model) -> Self {
        let materials = model.data.appearance.materials.iter();
        Self {
            model: model.clone(),
            opacities: materials.map(|_| OnceLock::new()).collect(),
            slots: OnceLock::new(),
            links: OnceLock::new(),
        }
    }

    pub fn mesh_material_of(&self, triangle: u32) -> MeshMaterial {
        let (meshes, triangle) = (&self.model.data.surface.meshes, triangle as usize);
        let mesh = meshes.partition_point(|mesh| mesh.triangles.end <= triangle);
        let submeshes = &meshes[mesh].submeshes;
        let submesh =
            submeshes.get(submeshes.partition_point(|submesh| submesh.triangles.end <= triangle));
        (mesh, submesh.and_then(|submesh| submesh.material))
    }

    fn opacity(&self, material: Option<usize>) -> &Opacity {
        let appearance = &self.model.data.appearance;
        match material.filter(|&index| index < self.opacities.len()) {
            Some(index) => (self.opacities[index])
                .get_or_init(|| Opacity::new(&appearance.materials[index], appearance)),
            None => &Opacity::PLAIN,
        }
    }

    /// Whether a triangle is drawn where its second and third corners have these weights.
    pub fn shows_at(&self, triangle: u32, weights: impl FnOnce() -> Vec2) -> bool {
        let shows = &self.opacity(self.mesh_material_of(triangle).1).shows;
        shows.holds_at(|| self.uv_at(triangle, weights()))
    }

    /// A triangle's opacity, unless it hides nothing anywhere.
    pub fn hiding(&self, triangle: u32) -> Option<&Opacity> {
        let (opacity, surface) = (
            self.opacity(self.mesh_material_of(triangle).1),
            &self.model.data.surface,
        );
        let corners = surface.triangles[triangle as usize];
        let is_opaque = corners
            .iter()
            .all(|&one| opacity.suits(surface.paints[one as usize].colour[3]));
        (is_opaque && !matches!(opacity.hides, Coverage::Nowhere)).then_some(opacity)
    }

    pub fn uvs(&self, triangle: u32) -> [Vec2; 3] {
        let surface = &self.model.data.surface;
        surface.triangles[triangle as usize].map(|vertex| surface.paints[vertex as usize].uv)
    }

    fn uv_at(&self, triangle: u32, weights: Vec2) -> Vec2 {
        let [a, b, c] = self.uvs(triangle);
        a + weights.x * (b - a) + weights.y * (c - a)
    }

    /// How a triangle encloses, if it does.
    pub fn wall(&self, triangle: u32) -> Option<Wall> {
        self.slot(triangle).1
    }

    pub fn is_in(&self, triangle: u32, part: &Part) -> bool {
        let slot = self.slot(triangle).0 as usize;
        let left_out = part.0.left_out.get(slot / CLUSTER_TRIANGLES);
        left_out.is_some_and(|bits| bits >> (slot % CLUSTER_TRIANGLES) & 1 == 0)
    }

    fn slot(&self, triangle: u32) -> (u32, Option<Wall>) {
        let slots = self.slots.get_or_init(|| {
            let mut slots = vec![(u32::MAX, None); self.model.triangle_count()];
            for (index, node) in self.model.data.bvh.nodes.iter().enumerate() {
                let own = node.cluster.iter().flat_map(|cluster| &cluster.triangles);
                for (slot, one) in (index * CLUSTER_TRIANGLES..).zip(own) {
                    if let Some(source) = one.source {
                        slots[source as usize] = (slot as u32, one.wall);
                    }
                }
            }
            slots
        });
        slots[triangle as usize]
    }

    fn links(&self) -> &Links {
        self.links.get_or_init(|| {
            let surface = &self.model.data.surface;
            let corners = surface.welded_triangles(&surface.weld_by_position());
            let (flat, vertices) = (corners.as_flattened(), surface.positions.len());
            let (by_vertex, starts) = group_by(flat.len() as u32, vertices, |corner| {
                flat[corner as usize] as usize
            });
            Links {
                corners,
                by_vertex,
                starts,
            }
        })
    }

    /// A triangle's corners, where vertices that share a place are one.
    pub fn welded(&self, triangle: u32) -> [u32; 3] {
        self.links().corners[triangle as usize]
    }

    fn around(&self, vertex: u32) -> impl Iterator<Item = u32> {
        let links = self.links();
        let [start, end] = [vertex, vertex + 1].map(|one| links.starts[one as usize] as usize);
        links.by_vertex[start..end].iter().map(|corner| corner / 3)
    }

    /// The triangles that share a corner with one. They may come more than once, and it is among them.
    pub fn neighbours(&self, triangle: u32) -> impl Iterator<Item = u32> {
        (self.welded(triangle).into_iter()).flat_map(|vertex| self.around(vertex))
    }

    /// The connected patch around a triangle, of those that `take` takes. It must take none twice.
    pub fn flood(&self, start: u32, mut take: impl FnMut(u32) -> bool) -> Vec<u32> {
        let (mut patch, mut next) = (Vec::from_iter(take(start).then_some(start)), 0);
        // Any number of triangles may meet at a vertex, so it spreads from each only once.
        let mut spread_from = FxHashSet::default();
        while let Some(&triangle) = patch.get(next) {
            let corners = self.welded(triangle).into_iter();
            let around = (corners.filter(|&vertex| spread_from.insert(vertex)))
                .flat_map(|vertex| self.around(vertex));
            patch.extend(around.filter(|&other| take(other)));
            next += 1;
        }
        patch
    }

    /// For each [welded](Self::welded) vertex, how far it is along the edges from some triangles, by Dijkstra's
    /// algorithm. Beyond `reach` it is infinite.
    pub fn distances(
        &self,
        positions: &[Vec3],
        from: impl Iterator<Item = u32>,
        reach: f32,
    ) -> Vec<f32> {
        let mut distances = vec![f32::INFINITY; positions.len()];
        // Floats that are not negative have the order of their bits.
        let starts = from.flat_map(|triangle| self.welded(triangle));
        let mut waiting = BinaryHeap::from_iter(starts.map(|vertex| Reverse((0, vertex))));
        while let Some(Reverse((bits, vertex))) = waiting.pop() {
            let (distance, place) = (f32::from_bits(bits), positions[vertex as usize]);
            if distances[vertex as usize].is_finite() {
                continue;
            }
            distances[vertex as usize] = distance;
            for other in self.around(vertex).flat_map(|one| self.welded(one)) {
                let further = distance + place.distance(positions[other as usize]);
                if further <= reach && distances[other as usize].is_infinite() {
                    waiting.push(Reverse((further.to_bits(), other)));
                }
            }
        }
        distances
    }
}

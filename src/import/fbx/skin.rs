//! A mesh's skin: its joints, and each vertex's weights, however many.

use glam::DAffine3;

use super::convert::{index, precise_matrix};
use crate::error::Result;
use crate::import::quota::Quota;
use crate::model::source::{Joint, Skin};

pub(super) struct Weights<'a> {
    pub deformer: &'a ufbx::SkinDeformer,
}

impl<'a> Weights<'a> {
    /// `None` for a rigid mesh.
    pub fn of(mesh: &'a ufbx::Mesh) -> Option<Self> {
        let mut deformers = (&mesh.skin_deformers).into_iter();
        let deformer = deformers.find(|skin| !skin.weights.is_empty())?;
        Some(Self { deformer })
    }

    /// A joint for each cluster and, if any vertex has no weight, one that leaves it on its node.
    /// They take positions from `origin`.
    pub fn skin(&self, node: &ufbx::Node, vertices: usize, origin: DAffine3) -> Skin {
        let own = Joint::new(index(node), precise_matrix(&node.geometry_to_node) * origin);
        let joint = |cluster: &ufbx::SkinCluster| {
            let bone = cluster.bone_node.as_deref();
            bone.map_or(own, |bone| {
                Joint::new(
                    index(bone),
                    precise_matrix(&cluster.geometry_to_bone) * origin,
                )
            })
        };
        let mut joints: Vec<_> = (&self.deformer.clusters).into_iter().map(joint).collect();
        if (0..vertices as u32).any(|vertex| self.of_vertex(vertex).is_empty()) {
            joints.push(own);
        }
        Skin { joints }
    }

    /// The weights of some of the file's vertices, with the same number for each.
    pub fn padded(&self, vertices: &[u32], quota: &Quota) -> Result<Vec<(u32, f32)>> {
        let counts = vertices.iter().map(|&vertex| self.of_vertex(vertex).len());
        let width = counts.fold(1, usize::max);
        quota.spend(vertices.len(), width * size_of::<(u32, f32)>())?;
        let mut all = Vec::with_capacity(vertices.len() * width);
        for &vertex in vertices {
            let end = all.len() + width;
            match self.of_vertex(vertex) {
                [] => all.push((self.deformer.clusters.len() as u32, 1.0)),
                own => all.extend(own.iter().map(|one| (one.cluster_index, one.weight as f32))),
            }
            all.resize(end, (0, 0.0));
        }
        Ok(all)
    }

    fn of_vertex(&self, vertex: u32) -> &[ufbx::SkinWeight] {
        let range = self.deformer.vertices.get(vertex as usize).map(|vertex| {
            let first = vertex.weight_begin as usize;
            first..first + vertex.num_weights as usize
        });
        range
            .and_then(|range| self.deformer.weights.get(range))
            .unwrap_or_default()
    }
}

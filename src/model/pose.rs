//! A model's pose, and skinning on the CPU for tools that need a few vertices.

use glam::{Affine3A, DAffine3, Vec3, Vec3A};

use super::ModelData;
use super::channel::of_node;
use super::clip::Clip;
use super::surface::Surface;

/// Where a model's nodes are, and how far its morph targets are applied.
#[derive(Clone, Debug, Default)]
pub struct Pose {
    /// Each node's transform in model space.
    pub nodes: Vec<Affine3A>,
    /// The same in f64 if they are far out, and otherwise none.
    pub(crate) exact_nodes: Vec<DAffine3>,
    /// Whether each node is visible, and all the nodes above it.
    pub visible: Vec<bool>,
    /// Each morph target's weight.
    pub morph_weights: Vec<f32>,
}

impl ModelData {
    /// Writes the pose at a time of one of the model's clips, held at its ends, or the rest pose.
    pub fn sample(&self, moment: Option<(&Clip, f32)>, pose: &mut Pose) {
        self.skeleton.pose(moment, &mut pose.nodes);
        self.refine_if_far(moment.map(|moment| (moment, 1.0)).as_slice(), pose);
        self.skeleton.show(moment, &mut pose.visible);
        pose.morph_weights.clone_from(&self.surface.morph_weights);
        let Some((clip, time)) = moment else { return };
        self.sample_morph_weights(clip, time, &mut pose.morph_weights);
    }

    /// Writes the pose of several moments, each with a weight. Some weight must be above zero.
    pub(crate) fn blend(&self, moments: &[((&Clip, f32), f32)], pose: &mut Pose) {
        let total: f32 = moments.iter().map(|&(_, weight)| weight).sum();
        let moments = Vec::from_iter(
            moments
                .iter()
                .map(|&(moment, weight)| (moment, weight / total)),
        );
        self.skeleton.blend(&moments, &mut pose.nodes);
        self.refine_if_far(&moments, pose);
        let heaviest = moments
            .iter()
            .max_by(|one, other| one.1.total_cmp(&other.1));
        self.skeleton
            .show(heaviest.map(|&(moment, _)| moment), &mut pose.visible);
        pose.morph_weights = vec![0.0; self.surface.morph_weights.len()];
        for &((clip, time), weight) in &moments {
            let mut own = self.surface.morph_weights.clone();
            self.sample_morph_weights(clip, time, &mut own);
            for (sum, own) in pose.morph_weights.iter_mut().zip(own) {
                *sum += weight * own;
            }
        }
    }

    fn refine_if_far(&self, moments: &[((&Clip, f32), f32)], pose: &mut Pose) {
        let places =
            (self.surface.joints.iter()).map(|joint| pose.nodes[joint.node].translation.abs());
        pose.exact_nodes.clear();
        if places.fold(Vec3A::ZERO, Vec3A::max).max_element() > self.far_distance {
            pose.exact_nodes = self.skeleton.exact_pose(moments, &pose.nodes);
        }
    }

    fn sample_morph_weights(&self, clip: &Clip, time: f32, weights: &mut [f32]) {
        for mesh in self
            .surface
            .meshes
            .iter()
            .filter(|mesh| !mesh.morph_targets.is_empty())
        {
            for channel in of_node(&clip.packed().morph_weights, mesh.node) {
                channel.sample_morph_weights(time, &mut weights[mesh.morph_targets.clone()]);
            }
        }
    }

    /// Every vertex in model space, in the pose that the nodes have without a clip.
    pub fn rest_positions(&self) -> Vec<Vec3> {
        let (surface, weights) = (&self.surface, &self.surface.morph_weights);
        let nodes = self.skeleton.rest_globals();
        let palette: Vec<_> = surface.palette(Affine3A::IDENTITY, &nodes).collect();
        let skin = |vertex| surface.skin_vertex(vertex, &palette, weights).into();
        (0..surface.positions.len()).map(skin).collect()
    }
}

impl Surface {
    /// The matrix of each [moving joint](Self::moving_joints), from bind space through the posed nodes and then `placement`.
    pub fn palette(
        &self,
        placement: Affine3A,
        nodes: &[Affine3A],
    ) -> impl Iterator<Item = Affine3A> {
        self.moving_joints()
            .iter()
            .map(move |joint| placement * nodes[joint.node] * joint.inverse_bind)
    }

    /// Morphs and skins one vertex. Collision tests never use this: they skin on the GPU.
    #[inline]
    pub fn skin_vertex(&self, vertex: usize, palette: &[Affine3A], morph_weights: &[f32]) -> Vec3A {
        let mut bind = Vec3A::from(self.positions[vertex]);
        for morph in self.morphs_of(vertex) {
            bind += Vec3A::from(morph.position) * morph_weights[morph.target as usize];
        }
        let shares = self.influences_of(vertex).iter().map(|influence| {
            palette[influence.joint as usize].transform_point3a(bind) * influence.weight
        });
        shares.sum()
    }
}

//! Poses whose long translations are chained and cancelled in f64. See [`far`](super::far).

use glam::{Affine3A, DAffine3, Vec3A};

use super::aabb::Aabb;
use super::bounds::MeshBounds;
use super::pose::Pose;
use super::skeleton::Skeleton;
use super::source::Joint;
use super::surface::Surface;

/// The palette of the rest pose, taken from its centre if that is far, and the box around its skinned meshes, or else all.
pub(super) fn near_rest(
    skeleton: &Skeleton,
    surface: &Surface,
    mesh_bounds: &[MeshBounds],
    mut rest: Pose,
) -> (Vec<Affine3A>, Aabb) {
    let has_skin = surface.meshes.iter().any(|mesh| mesh.is_skinned);
    let bound = |palette: &[Affine3A]| {
        let meshes = surface.meshes.iter().zip(mesh_bounds);
        let boxes = meshes
            .filter(|(mesh, _)| mesh.is_skinned == has_skin)
            .filter_map(|(_, bounds)| bounds.posed(palette, Vec3A::ZERO));
        boxes.fold(Aabb::EMPTY, Aabb::union)
    };
    let mut palette = Vec::from_iter(surface.palette(Affine3A::IDENTITY, &rest.nodes));
    if let Some(centre) = bound(&palette).far_centre() {
        rest.exact_nodes = skeleton.exact_pose(&[], &rest.nodes);
        let placement = Affine3A::from_translation((-centre).into());
        palette = surface.exact_palette(placement, &rest).collect();
    }
    let bounds = bound(&palette);
    (palette, bounds)
}

impl Pose {
    /// A node's transform in model space, as exactly as it is known.
    pub(crate) fn exact_node(&self, node: usize) -> DAffine3 {
        (self.exact_nodes.get(node).copied()).unwrap_or_else(|| self.nodes[node].as_daffine3())
    }

    /// A node's transform after a placement, which may bring it back from afar.
    pub(crate) fn placed_node(&self, placement: Affine3A, node: usize) -> Affine3A {
        (placement.as_daffine3() * self.exact_node(node)).as_affine3a()
    }
}

impl Surface {
    /// How far out a joint must be for its pose to need f64. Any pose does if the vertices lie far from their joints.
    pub(super) fn far_distance(&self, rest_palette: &[Affine3A], rest_bounds: Aabb) -> f32 {
        let far = rest_bounds.far_distance();
        let is_far = |(joint, posed): (&Joint, &Affine3A)| {
            let scale = posed.matrix3.x_axis.length() / joint.inverse_bind.matrix3.x_axis.length();
            scale * joint.inverse_bind.translation.length() > far
        };
        match self.joints.iter().zip(rest_palette).any(is_far) {
            true => -1.0,
            false if far > 0.0 => far,
            false => f32::INFINITY,
        }
    }

    /// As [`palette`](Self::palette), with long translations cancelled in f64.
    pub(crate) fn exact_palette(
        &self,
        placement: Affine3A,
        pose: &Pose,
    ) -> impl Iterator<Item = Affine3A> {
        let placement = placement.as_daffine3();
        self.joints.iter().map(move |joint| {
            (placement * pose.exact_node(joint.node) * joint.exact_inverse_bind()).as_affine3a()
        })
    }
}

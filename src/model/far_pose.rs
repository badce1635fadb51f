//! Poses whose long translations are chained and cancelled in f64. See [`far`](super::far).

use glam::{Affine3A, DAffine3, Vec3A};

use super::aabb::Aabb;
use super::bounds::MeshBounds;
use super::pose::Pose;
use super::skeleton::Skeleton;
use super::source::Joint;
use super::surface::Surface;

/// In sizes of a mesh. From here on f32 is too coarse for it, and a gap of a hundredth of it may be a touch.
const TOO_FAR: f32 = 16_384.0;

/// A model's rest pose, taken from a point near its geometry.
pub(super) struct NearRest {
    pub palette: Vec<Affine3A>,
    /// Around its far mesh if it has one, or else around its skinned meshes, or else all.
    pub bounds: Aabb,
    /// Its largest mesh, if that lies far from both the origin and the other meshes.
    pub far_mesh: Option<usize>,
    /// A mesh that is still too far from that point.
    pub stray_mesh: Option<usize>,
}

impl NearRest {
    pub(super) fn new(
        skeleton: &Skeleton,
        surface: &Surface,
        mesh_bounds: &[MeshBounds],
        mut rest: Pose,
    ) -> Self {
        let boxes = |palette: &[Affine3A]| {
            let posed = mesh_bounds
                .iter()
                .map(|one| one.posed(palette, Vec3A::ZERO));
            Vec::from_iter(posed.map(|bounds| bounds.unwrap_or(Aabb::EMPTY)))
        };
        let remoteness = |bounds: Aabb| {
            let size = 2.0 * bounds.half_size().max_element();
            if size > 0.0 {
                bounds.centre().abs().max_element() / size
            } else {
                0.0
            }
        };
        let mut palette = Vec::from_iter(surface.palette(Affine3A::IDENTITY, &rest.nodes));
        let mut of_meshes = boxes(&palette);
        let whole = of_meshes.iter().copied().fold(Aabb::EMPTY, Aabb::union);
        let weight = |&mesh: &usize| {
            (
                surface.meshes[mesh].triangles.len(),
                remoteness(of_meshes[mesh]) as u64,
            )
        };
        let far_mesh = ((0..of_meshes.len()).max_by_key(weight)).filter(|&mesh| {
            remoteness(of_meshes[mesh]) > TOO_FAR / 16.0 && whole.far_centre().is_none()
        });

        let has_skin = surface.is_skinned();
        let bound = |of_meshes: &[Aabb]| {
            let counts = |&mesh: &usize| {
                far_mesh.map_or(surface.meshes[mesh].is_skinned == has_skin, |far| {
                    far == mesh
                })
            };
            let counted = (0..of_meshes.len()).filter(counts);
            counted.fold(Aabb::EMPTY, |bounds, mesh| bounds.union(of_meshes[mesh]))
        };
        if let Some(centre) = bound(&of_meshes).far_centre() {
            rest.exact_nodes = skeleton.exact_pose(&[], &rest.nodes);
            let placement = DAffine3::from_translation(-centre.as_dvec3());
            palette = surface.exact_palette(placement, &rest).collect();
            of_meshes = boxes(&palette);
        }
        Self {
            bounds: bound(&of_meshes),
            stray_mesh: (of_meshes.iter()).position(|&bounds| remoteness(bounds) > TOO_FAR),
            far_mesh,
            palette,
        }
    }
}

impl Pose {
    /// A node's transform in model space, as exactly as it is known.
    pub(crate) fn exact_node(&self, node: usize) -> DAffine3 {
        (self.exact_nodes.get(node).copied()).unwrap_or_else(|| self.nodes[node].as_daffine3())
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
        placement: DAffine3,
        pose: &Pose,
    ) -> impl Iterator<Item = Affine3A> {
        self.moving_joints().iter().map(move |joint| {
            (placement * pose.exact_node(joint.node) * joint.exact_inverse_bind()).as_affine3a()
        })
    }
}

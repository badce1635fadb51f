//! Geometry that lies far from its model's origin, as surveyed sites and pieces of a large level do.
//!
//! An f32 cannot tell such points apart finely. So a far mesh's bind positions are taken from its own
//! centre, far nodes are chained in f64, and an actor's posture is taken from a point near its geometry.

use glam::{Affine3A, DAffine3, DVec3, Vec3, Vec3A};

use super::aabb::Aabb;
use super::bounds::MeshBounds;
use super::pose::Pose;
use super::skeleton::Skeleton;
use super::source::{Joint, Primitive};
use super::surface::Surface;

/// In sizes of the thing itself. Nearer than this, f32 loses no more than five bits of it.
const FAR: f32 = 32.0;

impl Aabb {
    /// Its centre, if that is far from the origin.
    pub(crate) fn far_centre(self) -> Option<Vec3A> {
        let centre = self.centre();
        (centre.is_finite() && centre.abs().max_element() > self.far_distance()).then_some(centre)
    }

    /// From this distance on, something of its size is far.
    pub(crate) fn far_distance(self) -> f32 {
        2.0 * FAR * self.half_size().max_element()
    }
}

impl Joint {
    /// Keeps what f32 drops of the translation.
    pub(crate) fn new(node: usize, inverse_bind: DAffine3) -> Self {
        Self {
            node,
            inverse_bind: inverse_bind.as_affine3a(),
            remainder: remainder_of(inverse_bind.translation),
        }
    }

    fn exact_inverse_bind(&self) -> DAffine3 {
        DAffine3::from_translation(self.remainder.as_dvec3()) * self.inverse_bind.as_daffine3()
    }

    /// For bind positions that are taken from another origin.
    pub(super) fn with_origin(self, origin: Vec3) -> Self {
        let shift = DAffine3::from_translation(origin.as_dvec3());
        Self::new(self.node, self.exact_inverse_bind() * shift)
    }
}

/// What rounding to f32 drops.
pub(crate) fn remainder_of(exact: DVec3) -> Vec3 {
    (exact - exact.as_vec3().as_dvec3()).as_vec3()
}

/// Takes the positions of a far mesh from a new origin, and gives that. `last` serves if it is near enough.
pub(super) fn recentre(primitives: &mut [Primitive], last: Vec3) -> Option<Vec3> {
    let corners = primitives.iter().flat_map(|primitive| {
        let indices = primitive.triangles.as_flattened().iter();
        indices.map(|&index| primitive.positions[index as usize])
    });
    let bounds = Aabb::around(corners);
    let centre = Vec3::from(bounds.far_centre()?);
    let is_near_last = (centre - last).abs().max_element() < bounds.far_distance();
    let origin = if is_near_last { last } else { centre };
    let positions = primitives.iter_mut().flat_map(|one| &mut one.positions);
    positions.for_each(|position| *position -= origin);
    Some(origin)
}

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

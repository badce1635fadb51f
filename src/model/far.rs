//! Geometry that lies far from its model's origin, as surveyed sites and pieces of a large level do.
//!
//! An f32 cannot tell such points apart finely. So a far mesh's bind positions are taken from its own
//! centre, far nodes are chained in f64, and an actor's joint matrices are taken from a point near its geometry.

use glam::{DAffine3, DVec3, Vec3, Vec3A};

use super::aabb::Aabb;
use super::source::{Binding, Joint, MeshSource, Skin};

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

    pub(super) fn exact_inverse_bind(&self) -> DAffine3 {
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

/// Takes the positions of far meshes from new origins: one for each rigid mesh, and one for all of a skin's.
/// It gives each mesh's origin, and has the skins' joints make up for it.
pub(super) fn recentre(skins: &mut [Skin], meshes: &mut [MeshSource]) -> Vec<Vec3> {
    let boxes = Vec::from_iter(meshes.iter().map(|mesh| {
        Aabb::around(mesh.primitives.iter().flat_map(|primitive| {
            let indices = primitive.triangles.as_flattened().iter();
            indices.map(|&index| primitive.positions[index as usize])
        }))
    }));
    let mut skin_boxes = vec![Aabb::EMPTY; skins.len()];
    for (mesh, &bounds) in meshes.iter().zip(&boxes) {
        if let Binding::Skin(skin) = mesh.binding {
            skin_boxes[skin] = skin_boxes[skin].union(bounds);
        }
    }
    for (skin, bounds) in skins.iter_mut().zip(&skin_boxes) {
        if let Some(origin) = bounds.far_centre() {
            (skin.joints.iter_mut()).for_each(|joint| *joint = joint.with_origin(origin.into()));
        }
    }
    let shift = |(mesh, own): (&mut MeshSource, Aabb)| {
        let bounds = match mesh.binding {
            Binding::Skin(skin) => skin_boxes[skin],
            Binding::Rigid(_) => own,
        };
        let origin = Vec3::from(bounds.far_centre().unwrap_or_default());
        let positions = mesh
            .primitives
            .iter_mut()
            .flat_map(|one| &mut one.positions);
        positions.for_each(|position| *position -= origin);
        origin
    };
    meshes.iter_mut().zip(boxes).map(shift).collect()
}

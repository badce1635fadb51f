//! Geometry that lies far from its model's origin, as surveyed sites and pieces of a large level do.
//!
//! An f32 cannot tell such points apart finely. So a far mesh's bind positions are taken from its own
//! centre, far nodes are chained in f64, and an actor's posture is taken from a point near its geometry.

use glam::{DAffine3, DVec3, Vec3, Vec3A};

use super::aabb::Aabb;
use super::source::{Joint, Primitive};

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

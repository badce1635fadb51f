//! Where an actor stands, and what it is tested against.

use glam::{Affine3A, DAffine3, DMat4, DQuat, DVec3, DVec4, Mat3A, Vec3};

use crate::error::{Error, Result, require};
use crate::model::matrix::rotation_of;
use crate::report::Transform;

impl Transform {
    /// The parts of a matrix, without any shear.
    pub(crate) fn of(matrix: &Affine3A) -> Self {
        let rotation = rotation_of(matrix);
        let unturned = Mat3A::from_quat(rotation.conjugate()) * matrix.matrix3;
        Self {
            position: matrix.translation.as_dvec3().into(),
            rotation: rotation.into(),
            scale: [0, 1, 2].map(|axis| {
                unturned
                    .col(axis)
                    .length()
                    .copysign(unturned.col(axis)[axis])
            }),
        }
    }

    /// Part of the way to another: on a straight line, with the rotation slerped.
    pub(crate) fn towards(self, end: Self, share: f64) -> Self {
        let [from, to] =
            [self, end].map(|one| DQuat::from_array(one.rotation.map(f64::from)).normalize());
        Self {
            position: DVec3::from(self.position)
                .lerp(end.position.into(), share)
                .into(),
            rotation: from.slerp(to, share).as_quat().into(),
            scale: Vec3::from(self.scale)
                .lerp(end.scale.into(), share as f32)
                .into(),
        }
    }
}

/// Where an actor is, in f64: a position, and what takes its model to the world's axes at that position.
///
/// A carried actor has the position of its topmost carrier, and the way from there in its orientation.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Placement {
    pub position: DVec3,
    pub orientation: DAffine3,
}

impl Placement {
    /// It refuses a transform that is not finite.
    pub(crate) fn of(transform: Transform) -> Result<Self> {
        let (position, scale) = (DVec3::from(transform.position), Vec3::from(transform.scale));
        require!(
            position.as_vec3().is_finite(),
            "the position {:?} is not finite in f32",
            transform.position
        );
        require!(scale.is_finite(), "the scale {scale} is not finite");
        let rotation = DVec4::from(transform.rotation.map(f64::from))
            .try_normalize()
            .ok_or_else(|| {
                Error::Invalid(format!(
                    "the rotation {:?} is zero or not finite",
                    transform.rotation
                ))
            })?;
        let rotation = DQuat::from_vec4(rotation);
        Ok(Self {
            position,
            orientation: DAffine3::from_scale_rotation_translation(
                scale.into(),
                rotation,
                DVec3::ZERO,
            ),
        })
    }

    /// That of something on one of its nodes.
    pub(crate) fn carry(self, node: DAffine3, own: Self) -> Self {
        let own = DAffine3::from_translation(own.position) * own.orientation;
        Self {
            orientation: self.orientation * node * own,
            ..self
        }
    }

    /// As one transform in world space, without any shear.
    pub(crate) fn as_transform(self) -> Transform {
        Transform {
            position: (self.position + self.orientation.translation).into(),
            ..Transform::of(&self.orientation.as_affine3a())
        }
    }

    /// A node's column-major matrix in world space.
    pub(crate) fn in_world(self, node: DAffine3) -> [f64; 16] {
        DMat4::from(DAffine3::from_translation(self.position) * self.orientation * node)
            .to_cols_array()
    }
}

/// Two actors are tested if each one's `mask` has a bit of the other's `layers`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layers {
    /// The layers that the actor is in. The default is the lowest bit alone.
    pub layers: u64,
    /// The layers that it is tested against. The default is all.
    pub mask: u64,
}

impl Default for Layers {
    fn default() -> Self {
        Self {
            layers: 1,
            mask: u64::MAX,
        }
    }
}

impl Layers {
    pub(crate) fn meets(self, other: Self) -> bool {
        self.mask & other.layers != 0 && other.mask & self.layers != 0
    }
}

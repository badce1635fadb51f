//! From ufbx's f64 types to ours.

use glam::{Affine3A, DAffine3, DQuat, DVec3, Vec3};

pub(super) fn vector(vector: ufbx::Vec3) -> Vec3 {
    precise_vector(vector).as_vec3()
}

pub(super) fn rotation(rotation: ufbx::Quat) -> glam::Quat {
    precise_rotation(rotation).as_quat()
}

pub(super) fn matrix(m: &ufbx::Matrix) -> Affine3A {
    precise_matrix(m).as_affine3a()
}

/// A node's index, which is the same in the model as in the file.
pub(super) fn index(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}

pub(super) fn precise_vector(vector: ufbx::Vec3) -> DVec3 {
    DVec3::new(vector.x, vector.y, vector.z)
}

pub(super) fn precise_rotation(rotation: ufbx::Quat) -> DQuat {
    DQuat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w)
}

pub(super) fn precise_matrix(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array_2d(&[
        [m.m00, m.m10, m.m20],
        [m.m01, m.m11, m.m21],
        [m.m02, m.m12, m.m22],
        [m.m03, m.m13, m.m23],
    ])
}

pub(super) fn from_euler(degrees: DVec3, order: ufbx::RotationOrder) -> DQuat {
    let [x, y, z] = degrees.to_array();
    match degrees == DVec3::ZERO {
        true => DQuat::IDENTITY,
        false => precise_rotation(ufbx::euler_to_quat(ufbx::Vec3 { x, y, z }, order)),
    }
}

pub(super) fn to_euler(rotation: DQuat, order: ufbx::RotationOrder) -> DVec3 {
    let [x, y, z, w] = rotation.to_array();
    precise_vector(ufbx::quat_to_euler(ufbx::Quat { x, y, z, w }, order))
}

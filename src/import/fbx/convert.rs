//! From ufbx's f64 types to ours.

use glam::{Affine3A, DAffine3, DQuat, DVec3, Vec3};

pub(super) fn exact_vector(vector: ufbx::Vec3) -> DVec3 {
    DVec3::new(vector.x, vector.y, vector.z)
}

pub(super) fn vector(vector: ufbx::Vec3) -> Vec3 {
    exact_vector(vector).as_vec3()
}

pub(super) fn rotation(rotation: ufbx::Quat) -> glam::Quat {
    DQuat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w).as_quat()
}

pub(super) fn exact_matrix(m: &ufbx::Matrix) -> DAffine3 {
    let columns = [
        [m.m00, m.m10, m.m20],
        [m.m01, m.m11, m.m21],
        [m.m02, m.m12, m.m22],
        [m.m03, m.m13, m.m23],
    ];
    DAffine3::from_cols_array_2d(&columns)
}

pub(super) fn matrix(matrix: &ufbx::Matrix) -> Affine3A {
    exact_matrix(matrix).as_affine3a()
}

/// A node's index, which is the same in the model as in the file.
pub(super) fn index(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}

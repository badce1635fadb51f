//! The matrices that hosts give, the ones that leave nothing to see, and the way from one to another.

use glam::{Affine3A, Mat3A, Mat4, Quat, Vec3A, Vec4};

use crate::error::{Result, require};

/// What rounding may leave of a zero, as a share of one.
const ROUNDING: f32 = 1e-6;

/// Reads a column-major affine matrix. `what` names it in an error.
pub(crate) fn affine(columns: &[f32; 16], what: impl Fn() -> String) -> Result<Affine3A> {
    let matrix = Mat4::from_cols_array(columns);
    require!(matrix.is_finite(), "{} is not finite", what());
    let last_row = matrix.row(3);
    require!(
        last_row.truncate().abs().max_element() <= ROUNDING,
        "{} is not affine: its last row is {last_row}. Is it transposed? Matrices are column-major, with the translation at indices 12 to 14",
        what()
    );
    Ok(Affine3A::from_mat4(matrix))
}

/// Whether it scales everything to a point or a line, so that no triangle keeps any area.
#[inline]
pub(crate) fn leaves_nothing(matrix: &Mat3A) -> bool {
    let largest = |[x, y, z]: [Vec3A; 3]| x.abs().max(y.abs()).max(z.abs()).max_element();
    let columns = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
    let size = largest(columns);
    // Nearly every matrix shows at once that it keeps some area.
    let least_area = Vec3A::splat(2.0 * ROUNDING * size * size + f32::MIN_POSITIVE);
    if (matrix.x_axis.cross(matrix.y_axis).abs().cmpgt(least_area)).any() {
        return false;
    }
    let [x, y, z] = columns.map(|column| column * size.recip());
    size < f32::MIN_POSITIVE || largest([y.cross(z), z.cross(x), x.cross(y)]) < ROUNDING
}

/// Moves each point on a straight line, from where one matrix puts it to where the other does.
pub(crate) fn lerp(start: &Affine3A, end: &Affine3A, share: f32) -> Affine3A {
    Affine3A {
        matrix3: start.matrix3 + (end.matrix3 - start.matrix3) * share,
        translation: start.translation + (end.translation - start.translation) * share,
    }
}

/// The rotation in a matrix, or none if it flattens things.
pub(crate) fn rotation_of(matrix: &Affine3A) -> Quat {
    let [x, y, z] = [0, 1, 2].map(|axis| matrix.matrix3.col(axis).normalize_or_zero());
    let handedness = x.dot(y.cross(z));
    if handedness.abs() < ROUNDING {
        return Quat::IDENTITY;
    }
    let axes = Mat3A::from_cols(x * handedness.signum(), y, z);
    unit_rotation(Quat::from_mat3a(&axes).into())
}

/// The uniform scale that changes volumes as this transform does.
#[cfg(feature = "gltf")]
pub(crate) fn mean_scale(transform: Affine3A) -> f32 {
    transform.matrix3.determinant().abs().cbrt()
}

/// Quantised keys are not quite of unit length, and a cubic curve may pass through zero.
#[inline]
pub(crate) fn unit_rotation(quaternion: Vec4) -> Quat {
    Quat::from_vec4(quaternion.normalize_or(Vec4::W))
}

/// Slerps two unit quaternions, the short way round.
///
/// Neighbouring keys are mostly near each other. The weights `sin(tθ) / sin θ` then come from a few terms of their
/// series in `cos θ - 1`, with no trigonometry: Eberly, "A Fast and Accurate Algorithm for Computing SLERP", 2011.
#[inline]
pub(crate) fn slerp_rotations(from: Quat, to: Quat, share: f32) -> Quat {
    /// From this cosine on, the terms that are left out sum to less than f32's rounding.
    const NEAR: f32 = 0.95;
    let cosine = from.dot(to);
    if cosine.abs() < NEAR {
        return from.slerp(to, share);
    }
    let shares = Vec4::new(1.0 - share, share, 0.0, 0.0);
    let mut series = Vec4::ONE;
    for term in [4.0, 3.0, 2.0, 1.0] {
        let ratio = (shares * shares - term * term) * (1.0 / (term * (2.0 * term + 1.0)));
        series = 1.0 + ratio * (cosine.abs() - 1.0) * series;
    }
    let weights = shares * series;
    from * weights.x + to * (weights.y * cosine.signum())
}

/// As `lerp`, but the rotation is slerped. Only the scale and any shear change on straight lines.
pub(crate) fn slerp(start: &Affine3A, end: &Affine3A, share: f32) -> Affine3A {
    let turns = [start, end].map(rotation_of);
    let unturned = |matrix: &Affine3A, turn: Quat| Affine3A {
        matrix3: Mat3A::from_quat(turn.conjugate()) * matrix.matrix3,
        ..*matrix
    };
    let mut between = lerp(&unturned(start, turns[0]), &unturned(end, turns[1]), share);
    between.matrix3 = Mat3A::from_quat(turns[0].slerp(turns[1], share)) * between.matrix3;
    between
}

/// A matrix relative to another, unless that one flattens things.
pub(crate) fn relative(matrix: &Affine3A, to: &Affine3A) -> Option<Affine3A> {
    let [x, y, z] = [0, 1, 2].map(|axis| to.matrix3.col(axis).normalize_or_zero());
    let relative = (x.dot(y.cross(z)).abs() > 1e-3)
        .then(|| (to.as_daffine3().inverse() * matrix.as_daffine3()).as_affine3a());
    relative.filter(Affine3A::is_finite)
}

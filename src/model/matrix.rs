//! The matrices that hosts give, and the ones that leave nothing to see.

use glam::{Affine3A, Mat3A, Mat4, Vec3A};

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
pub(crate) fn leaves_nothing(matrix: &Mat3A) -> bool {
    let largest = |[x, y, z]: [Vec3A; 3]| x.abs().max(y.abs()).max(z.abs()).max_element();
    let columns = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
    let size = largest(columns);
    let [x, y, z] = columns.map(|column| column * size.recip());
    size < f32::MIN_POSITIVE || largest([y.cross(z), z.cross(x), x.cross(y)]) < ROUNDING
}

//! The units in which shaders read their tables: rows of 16 bytes, and words of 4.

use bytemuck::Pod;
use glam::Affine3A;

/// A `uvec4`.
pub(crate) type Row = [u32; 4];

pub(crate) const ROW_BYTES: usize = size_of::<Row>();
pub(crate) const WORD_BYTES: usize = size_of::<u32>();

pub(crate) fn row_offset(row: usize) -> u64 {
    (row * ROW_BYTES) as u64
}

pub(crate) fn word_offset(word: usize) -> u64 {
    (word * WORD_BYTES) as u64
}

/// The rows that a record takes.
pub(crate) const fn rows_in<T>() -> usize {
    size_of::<T>() / ROW_BYTES
}

/// Appends records that are made of words, and fills the last row up with zeros.
pub(crate) fn append<T: Pod>(rows: &mut Vec<Row>, records: &[T]) {
    let (whole, rest) = bytemuck::cast_slice::<T, u32>(records).as_chunks();
    rows.extend_from_slice(whole);
    if !rest.is_empty() {
        rows.push(std::array::from_fn(|n| rest.get(n).copied().unwrap_or(0)));
    }
}

/// An affine transform as the shaders read it.
pub(crate) fn matrix_rows(matrix: &Affine3A) -> [Row; 3] {
    let rows = glam::Mat4::from(*matrix).transpose();
    bytemuck::cast([rows.x_axis, rows.y_axis, rows.z_axis])
}

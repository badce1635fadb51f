//! What fitting a clip asks of a skeleton's hierarchy.

use glam::Affine3A;

/// Cuts two paths to the root short, below their lowest common ancestor.
pub(super) fn below_common_ancestor([mut one, mut other]: [Vec<usize>; 2]) -> [Vec<usize>; 2] {
    while one.last().is_some() && one.last() == other.last() {
        one.pop();
        other.pop();
    }
    [one, other]
}

/// The uniform scale that changes volumes as this transform does.
pub(super) fn mean_scale(transform: Affine3A) -> f32 {
    transform.matrix3.determinant().abs().cbrt()
}

//! What fitting a clip asks of a skeleton's hierarchy.

/// Cuts two paths to the root short, below their lowest common ancestor.
pub(super) fn below_common_ancestor([mut one, mut other]: [Vec<usize>; 2]) -> [Vec<usize>; 2] {
    while one.last().is_some() && one.last() == other.last() {
        one.pop();
        other.pop();
    }
    [one, other]
}

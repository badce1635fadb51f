//! How a node takes its parent's scale. FBX has two ways besides glTF's.

use glam::{Affine3A, Vec3};

use super::source::Parts;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Inheritance {
    /// Its matrix is multiplied by its parent's, as in glTF.
    Whole,
    /// The parent's scale moves it, but does not shear it. Along its own axes it takes the scale
    /// of this node above it: its parent, or a higher one for Maya's "segment scale compensate".
    Unsheared { scale_of: Option<usize> },
}

/// Writes each node's transform in model space, from its local one.
pub(super) fn compose(
    inheritances: &[Inheritance],
    parents: &[Option<usize>],
    parents_first: &[usize],
    locals: &[Parts],
    transforms: &mut [Affine3A],
) {
    // Each node's transform is its unscaled one, after its scale.
    let mut unscaled = vec![Affine3A::IDENTITY; locals.len()];
    let mut scales = vec![Vec3::ONE; locals.len()];
    for &node in parents_first {
        let mut local = locals[node];
        let above = match (parents[node], inheritances[node]) {
            (None, _) => Affine3A::IDENTITY,
            (Some(parent), Inheritance::Whole) => transforms[parent],
            (Some(parent), Inheritance::Unsheared { scale_of }) => {
                local.translation *= scales[parent];
                local.scale *= scale_of.map_or(Vec3::ONE, |node| scales[node]);
                unscaled[parent]
            }
        };
        unscaled[node] =
            above * Affine3A::from_rotation_translation(local.rotation, local.translation);
        scales[node] = local.scale;
        transforms[node] = unscaled[node] * Affine3A::from_scale(local.scale);
    }
}

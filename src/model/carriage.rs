//! Joints that a second node moves as well. In Maya, a skinned mesh's own node carries its skin so.

use glam::{Affine3A, DAffine3};

/// Moves `node`, once it is posed, as far as `carrier` has gone from where it was bound. No node lies
/// below `node`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Carriage {
    pub node: usize,
    pub carrier: usize,
    /// From model space to the carrier's, as it was bound.
    pub from_bind: Affine3A,
}

impl Carriage {
    /// `transforms` are in model space.
    pub(super) fn apply(&self, transforms: &mut [Affine3A]) {
        transforms[self.node] = transforms[self.carrier] * self.from_bind * transforms[self.node];
    }

    /// The same in f64.
    pub(super) fn apply_exactly(&self, transforms: &mut [DAffine3]) {
        transforms[self.node] =
            transforms[self.carrier] * self.from_bind.as_daffine3() * transforms[self.node];
    }
}

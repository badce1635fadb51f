//! How far two actors overlap: the penetration depth, and the direction to push.

pub(crate) mod depth;
pub(crate) mod push;

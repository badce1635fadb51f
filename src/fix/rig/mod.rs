//! What a skeleton allows: which joints turn, and about which axes. It knows no bone by name.

pub(super) mod hinges;
pub(super) mod joints;

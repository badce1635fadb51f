//! The exact questions, one to a file: each has its passes, and reads its answers.
//!
//! Each pass appends to a list that sizes the next pass's dispatch, so all of it stays on the GPU.

pub(crate) mod contacts;
pub(crate) mod containment;
pub(crate) mod creases;
pub(crate) mod crossings;
pub(crate) mod distance;
pub(crate) mod meetings;
pub(crate) mod penetration;
pub(crate) mod probes;
pub(super) mod push;
mod rounds;
pub(crate) mod sweeps;

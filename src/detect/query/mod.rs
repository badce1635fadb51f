//! The exact questions, one to a file: each has its passes, and reads its answers.
//!
//! Each pass appends to a list that sizes the next pass's dispatch, so all of it stays on the GPU.

pub(crate) mod cast;
pub(crate) mod contact;
pub(crate) mod contain;
pub(crate) mod creases;
pub(crate) mod distance;
pub(crate) mod intersect;
pub(crate) mod overlap;
pub(crate) mod results;
mod rounds;
pub(crate) mod sweep;

//! The CPU's part of continuous collision detection: it cuts motions into straight substeps.

pub(crate) mod path;
mod start;
pub(crate) mod substeps;

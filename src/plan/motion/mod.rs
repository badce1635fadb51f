//! The CPU's part of continuous collision detection: it cuts motions into straight substeps.

pub(crate) mod path;
pub(crate) mod start;
pub(crate) mod substeps;

//! A frame written down as a `Program`, and its recording with every barrier.

pub(crate) mod batches;
pub(crate) mod budget;
pub(crate) mod contacts;
pub(crate) mod draws;
pub(crate) mod host_vertices;
pub(crate) mod inputs;
pub(crate) mod pass;
pub(crate) mod program;
pub(crate) mod readback;
pub(crate) mod recording;
pub(crate) mod roles;
pub(crate) mod settings;
pub(crate) mod upload;
pub(crate) mod waves;

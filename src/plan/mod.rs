//! What a frame will test: poses, bounds, candidate pairs and views. Nothing here knows Vulkan.

pub(crate) mod actor;
pub(crate) mod axes;
pub(crate) mod broad_phase;
pub(crate) mod events;
pub(crate) mod foreknown;
pub(crate) mod frame;
pub(crate) mod history;
pub(crate) mod motion;
pub(crate) mod parts;
pub(crate) mod points;
pub(crate) mod poses;
pub(crate) mod probe;
pub(crate) mod push;
pub(crate) mod queries;
pub(crate) mod views;

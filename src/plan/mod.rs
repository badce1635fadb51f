//! What a frame will test: poses, bounds, candidate pairs and views. Nothing here knows Vulkan.

pub(crate) mod actor;
pub(crate) mod actors;
mod box_tree;
pub(crate) mod broad_phase;
pub(crate) mod events;
pub(crate) mod frame;
pub(crate) mod placement;
mod posing;
pub(crate) mod probe;
mod properties;
pub(crate) mod views;

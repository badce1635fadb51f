//! What a frame will test: poses, bounds, candidate pairs and views. Nothing here knows Vulkan.

pub(crate) mod actor;
pub(crate) mod actors;
pub(crate) mod animation;
mod box_tree;
pub(crate) mod broad_phase;
mod carrying;
pub(crate) mod events;
pub(crate) mod frame;
pub(crate) mod legs;
pub(crate) mod measures;
mod motion;
mod path;
pub(crate) mod placement;
mod posing;
pub(crate) mod posture;
pub(crate) mod precision;
pub(crate) mod probe;
mod properties;
pub(crate) mod views;

//! Actors: what a host sets on each, and the pose and bounds that follow from it.

pub(crate) mod animation;
mod attachment;
mod copies;
pub(crate) mod measures;
pub(crate) mod placement;
pub(crate) mod pose_all;
pub(crate) mod posed_joints;
pub(crate) mod precision;
mod properties;
pub(crate) mod refusals;
pub(crate) mod registry;
mod set_pose;
pub(crate) mod state;

//! Clips in files of their own, and fitting them to a model.
//!
//! On the same rig a clip's nodes are matched by name, and its keys are kept (`same_rig`). On another
//! humanoid it is retargeted (`retarget`), from one rig's `rest_pose` to the other's. `fit` chooses.

mod anatomy;
pub(crate) mod bone_map;
mod bone_search;
mod constraints;
pub(crate) mod file;
pub(crate) mod fit;
mod ground;
mod hierarchy;
mod morphs;
mod names;
mod range;
mod resampling;
mod rest_pose;
mod retarget;
mod root_motion;
mod same_rig;
mod translations;

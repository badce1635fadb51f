//! Clips in files of their own, and fitting them to a model.
//!
//! On the same rig a clip's nodes are matched by name, and its keys are kept (`same_rig`). On another
//! humanoid it is retargeted (`retarget`), from one rig's `stance` to the other's. `fit` chooses.

pub(crate) mod bone_map;
mod face;
pub(crate) mod file;
pub(crate) mod fit;
mod ground;
mod names;
mod range;
mod retarget;
mod same_rig;
mod stance;
mod times;

//! Clips in files of their own, and fitting them to a model.
//!
//! On the same rig a clip's nodes are matched by name, and its keys are kept (`same_rig`). On another
//! humanoid it is retargeted (`retarget`), from one rig's `stance` to the other's. `fit` chooses.

mod anatomy;
pub(crate) mod bone_map;
mod bone_search;
mod face;
pub(crate) mod file;
pub(crate) mod fit;
mod ground;
mod names;
mod range;
mod retarget;
mod same_rig;
mod seating;
mod seats;
mod stance;
mod times;
mod travel;

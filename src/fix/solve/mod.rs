//! Finds the least smooth turn of some joints that clears one goal.
//!
//! A crossing has no gradient that says which way is out. So `search` first finds a clean pose for each frame, all
//! on one side. Then `refine` solves a quadratic `programme` again and again, whose constraints keep the nearest
//! points of those clean poses apart (as in Schulman et al., Motion Planning with Sequential Convex Optimization).

pub(super) mod anchors;
mod contacts;
mod freedom;
pub(super) mod goal;
mod looks;
pub(super) mod problem;
mod programme;
pub(super) mod refine;
mod sample;
pub(super) mod search;

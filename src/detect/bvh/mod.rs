//! Finds the clusters that may touch, and skins them. `exact`, `fitted` and the probes start here.
//!
//! Nodes are bounded from their joints alone, from the top down and only where something reaches them.
//! Only the clusters at the end of that are skinned. In a crowd they are a small share of all.

pub(crate) mod bounds;
pub(crate) mod descent;
pub(crate) mod pairs;
pub(crate) mod skinning;

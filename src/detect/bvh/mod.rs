//! The mid phase: descends the bounding volume hierarchies (BVH) to the clusters that may touch, and skins those.
//! `exact`, `fitted` and the probes start here. `model/bvh.rs` builds each model's BVH.
//!
//! The refit is lazy. Nodes are bounded from their joints alone, from the top down and only where a descent
//! reaches them. Only the clusters at the end of that are skinned. In a crowd they are a small share of all.

pub(crate) mod descent;
pub(crate) mod pairs;
pub(crate) mod skinning;
pub(crate) mod whole;

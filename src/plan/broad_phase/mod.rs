//! The broad phase: finds the actors whose boxes meet, on the CPU. The mid phase and the narrow
//! phase are `detect/bvh` and `detect/query`, on the GPU.

mod aabb_tree;
pub(crate) mod candidates;

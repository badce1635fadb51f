//! The broad phase: finds the actors whose boxes meet, on the CPU. The narrow phase is `detect`.

mod aabb_tree;
pub(crate) mod candidates;

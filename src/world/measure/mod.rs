//! Questions about meshes that are animated by their vertices alone, answered for each frame.
//!
//! Each question has a file, and all of them run through the one loop in `batches`.

mod batches;
pub(crate) mod collision;
pub(crate) mod mesh_frames;
mod overlap;
pub(crate) mod point_frames;
mod seams;
mod self_intersection;
mod shape;
mod signed_distance;
pub(crate) mod topology;
mod vertices;

//! A take's actors as the solver sees them: posed with small offsets to some joints, on the CPU.
//!
//! The solver asks thousands of small questions, each of which depends on the last answer, and it needs every
//! near pair of triangles. So it has BVHs of its own. The GPU finds the clashes before it, and checks its result.
//! Every length here is a share of the mended actor's height.

pub(super) mod frame;
pub(super) mod layout;
pub(super) mod pose;
pub(super) mod section;
mod segment;

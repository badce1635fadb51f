//! The GPU's work, and the `Detector` over it. Each folder uses only those before it.
//!
//! | Folder | Job |
//! |---|---|
//! | `resources` | Buffers, lists, slots, kernels, and the records that Rust and GLSL share |
//! | `frame` | A frame written down as a `Program`, and its recording with every barrier |
//! | `cull` | Bounds, descent and skinning |
//! | `depth` | The methods of depth tests and occlusion queries |
//! | `mesh` | The exact questions, one to a file |
//!
//! A frame is first written down, which touches nothing on the GPU. Then its buffers are made ready,
//! and only then is it recorded. So a frame that fails records nothing.

mod compose;
mod cull;
mod depth;
pub(crate) mod detector;
pub(crate) mod frame;
mod mesh;
pub(crate) mod resources;
mod results;
mod room;
#[cfg(feature = "scan")]
pub(crate) mod sight;
pub(crate) mod ticket;

//! The GPU's work, and the `Detector` over it. Each folder uses only those before it.
//!
//! | Folder | Job |
//! |---|---|
//! | `resources` | Buffers, lists, slots, kernels, and the records that Rust and GLSL share |
//! | `frame` | A frame written down as a `Program`, and its waves, and its recording |
//! | `bvh` | The mid phase: refit and descent of the BVHs, and skinning |
//! | `occlusion` | The methods of depth tests and occlusion queries |
//! | `query` | The narrow phase of `exact`: intersection, contacts, containment, casts, distance, depth and sweeps |
//! | `visibility` | Finds what a viewer sees, for scans and masks |
//!
//! A frame is first written down, which touches nothing on the GPU. Then its buffers are made ready,
//! and only then is it recorded. So a frame that fails records nothing.

mod bvh;
mod compose;
pub(crate) mod detector;
mod device_resources;
pub(crate) mod frame;
#[cfg(all(test, feature = "gltf"))]
pub(crate) mod hazards;
mod occlusion;
mod query;
pub(crate) mod resources;
mod results;
pub(crate) mod ticket;
#[cfg(feature = "scan")]
pub(crate) mod visibility;

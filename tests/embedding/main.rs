//! The contract of `docs/embedding.md`, tested as a host would use it, with validation on.

mod draws;
mod driver;
mod dropped;
#[cfg(feature = "gltf")]
mod hardware;
mod host;
mod host_shader;
mod host_vertices;
mod loading;
mod lost;
mod memory;
mod refusals;
mod scene;
mod small_devices;
mod stalls;
mod submissions;
mod switches;
mod timestamps;

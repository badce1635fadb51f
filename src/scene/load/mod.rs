//! From a scene file to a `Scene`. The `loader` has each one `resolve`d, and shares models and clips among them.

mod clip_cache;
mod clip_library;
mod clip_paths;
mod loader;
mod model_cache;
mod resolve;

pub use clip_paths::{clip_files, holds_only_clips, open_clips};
pub use loader::Loader;
#[cfg(feature = "scan")]
pub(crate) use resolve::{actor_names, stem_of};

//! Edits model files, and writes them with all else as it was.

mod gltf;

pub use gltf::file::GltfFile;

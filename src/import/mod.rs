//! Reads files into a `ModelBuilder`: one folder for each format, beside what the formats share.
//! `clips/` fits the clips of one file to the model of another.

pub(crate) mod clips;
#[cfg(feature = "fbx")]
mod fbx;
mod format;
mod frame_rate;
pub(crate) mod gltf;
pub(crate) mod images;
pub(crate) mod message;
pub(crate) mod model_file;
mod quota;
mod uri;
mod vrma;
pub(crate) mod warnings;

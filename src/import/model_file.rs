//! From a path to a model, in whichever format the file is.

use std::io::Read;
use std::path::Path;

use super::format::{Format, HEAD_BYTES, Purpose};
use super::message::invalid;
use super::{gltf, uri};
use crate::error::{Error, Result};
use crate::model::Model;
use crate::model::builder::ModelBuilder;

impl Model {
    /// Reads a `.glb`, `.gltf`, `.vrm` or, with the `fbx` feature, `.fbx` file, with the buffers
    /// and images that it refers to.
    ///
    /// The content decides the format, not the name. Every failure is an [`Error::File`]. A fault
    /// that changes no geometry, such as a missing texture, is one of the [`warnings`](Self::warnings).
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        build(path, read_file(path, Purpose::Model))
    }

    /// Reads the bytes of a self-contained `.glb`, `.gltf` or `.vrm` file, as [`load`](Self::load)
    /// does. It opens no file. `name` stands for the file in messages.
    pub fn from_gltf(name: &str, bytes: &[u8]) -> Result<Self> {
        let builder = gltf::read(name, bytes, None, Purpose::Model);
        build(Path::new(name), builder)
    }

    /// As [`from_gltf`](Self::from_gltf), for the bytes of an FBX file.
    #[cfg(feature = "fbx")]
    pub fn from_fbx(name: &str, bytes: &[u8]) -> Result<Self> {
        let builder = super::fbx::read(name, bytes, None, Purpose::Model);
        build(Path::new(name), builder)
    }
}

fn build(path: &Path, builder: Result<ModelBuilder>) -> Result<Model> {
    (builder.and_then(ModelBuilder::build)).map_err(|cause| Error::in_file(path, cause))
}

pub(super) fn read_file(path: &Path, purpose: Purpose) -> Result<ModelBuilder> {
    let bytes = read_bytes(path)?;
    let read = match Format::of(&bytes)? {
        Format::Gltf => gltf::read,
        #[cfg(feature = "fbx")]
        Format::Fbx => super::fbx::read,
        #[cfg(not(feature = "fbx"))]
        Format::Fbx => return Err(invalid("it is an FBX file, which needs the `fbx` feature")),
    };
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    read(&name, &bytes, path.parent(), purpose)
}

/// Reads only the start of a file that is in no known format.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let (mut file, length) = uri::open(path)?;
    let mut bytes = Vec::new();
    let mut head = file.by_ref().take(HEAD_BYTES as u64);
    head.read_to_end(&mut bytes).map_err(invalid)?;
    if Format::of(&bytes)? == Format::Gltf {
        gltf::check_header(&bytes, length)?;
    }
    file.read_to_end(&mut bytes).map_err(invalid)?;
    Ok(bytes)
}

/// As [`Model::from_gltf`], but the caller names the file in an error.
pub(crate) fn model_of_gltf(bytes: &[u8]) -> Result<Model> {
    gltf::read("", bytes, None, Purpose::Model)?.build()
}

/// Whether a file is FBX, and not glTF.
#[cfg(feature = "scan")]
pub(crate) fn is_fbx(path: &Path) -> Result<bool> {
    let format = read_bytes(path).and_then(|bytes| Format::of(&bytes));
    Ok(format.map_err(|cause| Error::in_file(path, cause))? == Format::Fbx)
}

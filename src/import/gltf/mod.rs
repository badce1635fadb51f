//! Reads glTF 2.0 and VRM files into a [`Model`].
//!
//! Each item of a file is parsed when geometry first needs it, so a broken camera or an unused
//! accessor stops nothing. Whatever can be much larger in memory than in the file is first paid for
//! from a [`Budget`].

mod accessor;
mod animation;
mod buffer;
mod container;
mod document;
mod draco;
mod extensions;
mod file;
mod material;
mod mesh;
mod meshopt;
mod node;
mod primitive;
mod tidy;
mod vertices;
mod view;

use std::path::Path;

use self::accessor::Accessors;
use self::buffer::Buffers;
use self::container::Container;
use self::document::Document;
use self::file::File;
use self::material::Materials;
use self::view::Views;
use super::budget::Budget;
use super::uri::Folder;
use super::warnings::Warnings;
use crate::error::{Error, Result};
use crate::model::Model;
use crate::model::builder::ModelBuilder;

impl Model {
    /// Reads a `.glb`, `.gltf` or `.vrm` file, with the buffers and images that it refers to.
    ///
    /// The content decides the format, not the name. Every failure is an [`Error::File`]. A fault
    /// that changes no geometry, such as a missing texture, is one of the [`warnings`](Self::warnings).
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        container::read_file(path)
            .and_then(|bytes| read(&name, &bytes, path.parent()))
            .and_then(ModelBuilder::build)
            .map_err(|cause| Error::in_file(path, cause))
    }

    /// Reads the bytes of a self-contained `.glb`, `.gltf` or `.vrm` file, as [`load`](Self::load)
    /// does. It opens no file. `name` stands for the file in messages.
    pub fn from_gltf(name: &str, bytes: &[u8]) -> Result<Self> {
        read(name, bytes, None)
            .and_then(ModelBuilder::build)
            .map_err(|cause| Error::in_file(Path::new(name), cause))
    }
}

fn read(name: &str, bytes: &[u8], folder: Option<&Path>) -> Result<ModelBuilder> {
    let folder = &Folder::new(folder);
    let budget = Budget::for_file(bytes.len());
    let warnings = Warnings::default();
    let container = Container::open(bytes)?;
    let document = Document::parse(&container.json, &warnings)?;
    let buffers = Buffers::new(&document, container.binary, folder, &budget);
    let views = Views::new(&document, &buffers, &budget);
    let accessors = Accessors::new(&document, &views, &budget);
    let file = File {
        document: &document,
        views: &views,
        accessors: &accessors,
        folder,
        budget: &budget,
        warnings: &warnings,
    };

    let mut builder = ModelBuilder::new(name);
    let placements = node::read_all(file, &mut builder)?;
    let mut materials = Materials::new(file);
    mesh::read_all(file, &placements, &mut materials, &mut builder)?;
    animation::read_all(file, &placements, &mut builder)?;
    builder.appearance = materials.into_appearance();
    builder.warnings = warnings.take();
    builder.files = folder.files(document.buffers.uris().chain(document.images.uris()));
    Ok(builder)
}

//! Reads glTF 2.0 and VRM files into a [`ModelBuilder`].
//!
//! Each item of a file is parsed when geometry first needs it, so a broken camera or an unused
//! accessor stops nothing. Whatever can be much larger in memory than in the file is first paid for
//! from a [`Budget`].

mod accessor;
mod animation;
mod bind_pose;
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
pub(super) use self::container::check_header;
use self::document::Document;
use self::file::File;
use self::material::Materials;
use self::view::Views;
use super::budget::Budget;
use super::format::Purpose;
use super::message::ONLY_CLIPS;
use super::uri::Folder;
use super::vrma;
use super::warnings::Warnings;
use crate::error::{Result, require};
use crate::model::builder::ModelBuilder;

pub(super) fn read(
    name: &str,
    bytes: &[u8],
    folder: Option<&Path>,
    purpose: Purpose,
) -> Result<ModelBuilder> {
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
    builder.file_has_meshes = document.meshes.len() > 0;
    if purpose == Purpose::Model {
        require!(
            builder.file_has_meshes || document.animations.len() == 0,
            "{ONLY_CLIPS}"
        );
        let mut materials = Materials::new(file);
        mesh::read_all(file, &placements, &mut materials, &mut builder)?;
        builder.appearance = materials.into_appearance();
    }
    animation::read_all(file, &placements, &mut builder)?;
    bind_pose::read(file, &placements, &mut builder.rig);
    builder.rig.mesh_nodes = placements.iter().map(|placed| placed.node).collect();
    let meshes = Vec::from_iter(placements.iter().map(|placed| (placed.node, placed.mesh)));
    vrma::read_all(&document.extensions, &meshes, &warnings, &mut builder);
    builder.warnings = warnings.take();
    builder.files = folder.files(document.buffers.uris().chain(document.images.uris()));
    Ok(builder)
}

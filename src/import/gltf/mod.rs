//! Reads glTF 2.0 and VRM files into a [`ModelBuilder`].
//!
//! Each item of a file is parsed when geometry first needs it, so a broken camera or an unused
//! accessor stops nothing. Whatever can be much larger in memory than in the file is first paid for
//! from a [`Quota`].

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
pub(super) use self::container::check_header;
use self::document::Document;
use self::file::File;
use self::material::Materials;
use self::view::BufferViews;
use super::format::Purpose;
use super::message::ONLY_CLIPS;
use super::quota::Quota;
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
    let folder = Folder(folder);
    let quota = Quota::for_file(bytes.len());
    let warnings = Warnings::default();
    let (json, binary) = container::split(bytes)?;
    let document = Document::parse(&json, &warnings)?;
    let buffers = Buffers::new(&document, binary, folder, &quota);
    let views = BufferViews::new(&document, &buffers);
    let accessors = Accessors::new(&document, &views, &quota);
    let file = File {
        document: &document,
        views: &views,
        accessors: &accessors,
        folder,
        quota: &quota,
        warnings: &warnings,
    };

    let mut builder = ModelBuilder::new(name);
    let mesh_uses = node::read_all(file, &mut builder)?;
    builder.file_has_meshes = document.meshes.len() > 0;
    if purpose == Purpose::Model {
        require!(
            builder.file_has_meshes || document.animations.len() == 0,
            "{ONLY_CLIPS}"
        );
        let mut materials = Materials::new(file);
        mesh::read_all(file, &mesh_uses, &mut materials, &mut builder)?;
        builder.appearance = materials.kept.appearance;
    }
    animation::read_all(file, &mesh_uses, &mut builder)?;
    bind_pose::read(file, &mesh_uses, &mut builder.rig);
    builder.rig.mesh_nodes = mesh_uses.iter().map(|placed| placed.node).collect();
    let meshes = Vec::from_iter(mesh_uses.iter().map(|placed| (placed.node, placed.mesh)));
    vrma::read_all(&document.extensions, &meshes, &warnings, &mut builder);
    builder.warnings = warnings.take();
    builder.files = folder.files(document.buffers.uris().chain(document.images.uris()));
    Ok(builder)
}

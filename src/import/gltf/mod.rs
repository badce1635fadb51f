//! Reads glTF 2.0 and VRM files into a [`ModelBuilder`].
//!
//! Each item of a file is parsed when geometry first needs it, so a broken camera or an unused
//! accessor stops nothing. Whatever can be much larger in memory than in the file is first paid for
//! from a [`Quota`](super::quota::Quota).

mod accessor;
pub(crate) mod animation;
mod bind_pose;
mod buffer;
mod container;
pub(crate) mod contents;
mod document;
mod draco;
pub(crate) mod extensions;
mod file;
mod material;
mod mesh;
mod meshopt;
mod node;
mod primitive;
pub(crate) mod stored;
mod tidy;
mod vertices;
mod view;

use std::path::Path;

use self::container::Container;
pub(super) use self::container::check_header;
use self::file::File;
use self::material::Materials;
use super::format::Purpose;
use super::message::ONLY_CLIPS;
use super::uri::Folder;
use super::vrma;
use crate::error::{Result, require};
use crate::model::builder::ModelBuilder;

pub(super) fn read(
    name: &str,
    bytes: &[u8],
    folder: Option<&Path>,
    purpose: Purpose,
) -> Result<ModelBuilder> {
    let container = Container::split(bytes)?;
    File::read(&container, Folder(folder), |file| fill(name, file, purpose))
}

fn fill(name: &str, file: File, purpose: Purpose) -> Result<ModelBuilder> {
    let File {
        document,
        folder,
        warnings,
        ..
    } = file;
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
    vrma::read_all(&document.extensions, &meshes, warnings, &mut builder);
    builder.warnings = warnings.take();
    builder.files = folder.files(document.buffers.uris().chain(document.images.uris()));
    Ok(builder)
}

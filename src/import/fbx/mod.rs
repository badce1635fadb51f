//! Reads FBX files into a [`ModelBuilder`], in metres with Y up.
//!
//! ufbx parses the file, converts its axes and units, and bakes its takes. It works on bytes in
//! memory, within the file's [`Budget`], and opens no file itself.

mod convert;
mod material;
mod mesh;
mod node;
mod parse;
mod shape;
mod skin;
mod take;
mod unapplied;

use std::path::Path;

use self::material::Materials;
use self::shape::Shapes;
use super::budget::Budget;
use super::format::Purpose;
use super::message::ONLY_CLIPS;
use super::uri::Folder;
use super::warnings::Warnings;
use crate::error::{Result, require};
use crate::model::builder::ModelBuilder;

pub(super) fn read(
    name: &str,
    bytes: &[u8],
    folder: Option<&Path>,
    purpose: Purpose,
) -> Result<ModelBuilder> {
    let budget = Budget::for_file(bytes.len());
    let warnings = Warnings::default();
    let scene = parse::parse(bytes, purpose, &budget)?;
    let mut builder = ModelBuilder::new(name);
    builder.file_has_meshes = !scene.meshes.is_empty();
    node::read_all(&scene, &mut builder)?;
    let shapes = Shapes::new(&scene, &budget)?;
    builder.rig.morph_names = shapes.names();
    unapplied::warn_about_motion(&scene, &warnings);
    if purpose == Purpose::Model {
        require!(
            builder.file_has_meshes || scene.anim_curves.is_empty(),
            "{ONLY_CLIPS}"
        );
        require!(
            builder.file_has_meshes,
            "the model has no triangles: it is an FBX file without meshes"
        );
        unapplied::warn_about_surfaces(&scene, &warnings);
        let mut materials = Materials::new(name, Folder::new(folder), &warnings);
        mesh::read_all(&scene, &shapes, &mut materials, &budget, &mut builder)?;
        builder.files = materials.files(&scene);
        builder.appearance = materials.into_appearance();
    }
    take::read_all(&scene, &shapes, &budget, &mut builder)?;
    builder.warnings = warnings.take();
    Ok(builder)
}

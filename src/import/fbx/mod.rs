//! Reads FBX files into a [`ModelBuilder`], in metres with Y up.
//!
//! ufbx parses the file, and converts its axes and units. It works on bytes in memory, within the
//! file's [`Quota`], and opens no file itself. A `take` is baked here: each `curve` is blended with
//! the other `layers`, folded into a node's `transform`, and turned into keys by `sampling`.

mod convert;
mod curve;
mod exporter;
mod layers;
mod material;
mod mesh;
mod moved_skin;
mod node;
mod parse;
mod property;
mod sampling;
mod shape;
mod skin;
mod take;
mod transform;
mod unapplied;

use std::path::Path;

use self::material::Materials;
use self::moved_skin::MovedSkins;
use self::shape::Shapes;
use super::format::Purpose;
use super::message::ONLY_CLIPS;
use super::quota::Quota;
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
    let quota = Quota::for_file(bytes.len());
    let warnings = Warnings::default();
    let scene = parse::parse(bytes, purpose, &quota)?;
    let mut builder = ModelBuilder::new(name);
    builder.file_has_meshes = !scene.meshes.is_empty();
    node::read_all(&scene, &mut builder)?;
    let shapes = Shapes::new(&scene, &quota)?;
    builder.rig.morph_names = shapes.names();
    unapplied::warn_about_motion(&scene, &warnings);
    take::read_all(&scene, &shapes, &quota, &warnings, &mut builder)?;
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
        let mut materials = Materials::new(name, Folder(folder), &warnings);
        let moved = MovedSkins::new(&scene, &builder.clips, &warnings);
        mesh::read_all(
            &scene,
            &shapes,
            &moved,
            &mut materials,
            &quota,
            &mut builder,
        )?;
        builder.files = materials.files(&scene);
        builder.appearance = materials.kept.appearance;
    }
    builder.warnings = warnings.take();
    Ok(builder)
}

//! What VRM adds to glTF: the extension of a `.vrma`, and those of the avatars that it plays on.
//!
//! None of it is needed for the geometry at rest, so a fault here is a warning.

pub(super) mod constraint;
mod version0;
mod version1;

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::message::invalid;
use super::warnings::Warnings;
use crate::model::builder::ModelBuilder;

type Extensions<'a> = BTreeMap<String, &'a RawValue>;

/// Reads the extensions at a file's root into a builder that has the file's nodes. `meshes` pairs
/// each node that shows a mesh with that mesh's index.
pub(super) fn read_all(
    extensions: &Extensions,
    meshes: &[(usize, usize)],
    warnings: &Warnings,
    builder: &mut ModelBuilder,
) {
    if let Some(avatar) = parse::<version0::Avatar>(extensions, "VRM", warnings) {
        avatar.add_to(builder, meshes);
    }
    if let Some(avatar) = parse::<version1::Avatar>(extensions, "VRMC_vrm", warnings) {
        avatar.add_to(builder);
    }
    if let Some(springs) = parse::<version1::Springs>(extensions, "VRMC_springBone", warnings) {
        builder.spring_roots = springs.nodes().collect();
    }
    if let Some(animation) =
        parse::<version1::Animation>(extensions, "VRMC_vrm_animation", warnings)
    {
        animation.add_to(builder, warnings);
    }
}

fn parse<T: DeserializeOwned>(all: &Extensions, name: &str, warnings: &Warnings) -> Option<T> {
    let mut json = serde_json::Deserializer::from_str(all.get(name)?.get());
    let parsed = serde_path_to_error::deserialize(&mut json).map_err(invalid);
    warnings.tolerate(format_args!("the extension {name}"), parsed)
}

//! What VRM adds to glTF: the extension of a `.vrma`, and those of the avatars that it plays on.
//!
//! None of it is needed for the geometry at rest, so a fault here is a warning.

mod animation;
pub(super) mod constraint;
mod version0;
mod version1;

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::message::invalid;
use super::warnings::Warnings;
use crate::model::builder::ModelBuilder;

/// Reads the extensions at a file's root into a builder that has the file's nodes. `meshes` pairs
/// each node that shows a mesh with that mesh's index.
pub(super) fn read_all(
    extensions: &BTreeMap<String, &RawValue>,
    meshes: &[(usize, usize)],
    warnings: &Warnings,
    builder: &mut ModelBuilder,
) {
    let root = Root {
        extensions,
        warnings,
    };
    if let Some(avatar) = root.get::<version0::Avatar>("VRM") {
        avatar.add_to(builder, meshes);
    }
    if let Some(avatar) = root.get::<version1::Avatar>("VRMC_vrm") {
        avatar.add_to(builder);
    }
    if let Some(springs) = root.get::<version1::Springs>("VRMC_springBone") {
        builder.spring_roots = springs.nodes().collect();
    }
    if let Some(animation) = root.get::<animation::Animation>("VRMC_vrm_animation") {
        animation.add_to(builder, warnings);
    }
}

struct Root<'a> {
    extensions: &'a BTreeMap<String, &'a RawValue>,
    warnings: &'a Warnings,
}

impl Root<'_> {
    fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        let mut json = serde_json::Deserializer::from_str(self.extensions.get(name)?.get());
        let parsed = serde_path_to_error::deserialize(&mut json).map_err(invalid);
        self.warnings
            .tolerate(format_args!("the extension {name}"), parsed)
    }
}

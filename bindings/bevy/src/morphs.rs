//! Finds a mesh's morph weights, on its own entity or on the one that it refers to.

use bevy::ecs::system::SystemParam;
use bevy::mesh::morph::{MeshMorphWeights, MorphWeights};
use bevy::prelude::*;

#[derive(SystemParam)]
pub(crate) struct Morphs<'w, 's> {
    own: Query<'w, 's, &'static MeshMorphWeights>,
    shared: Query<'w, 's, &'static MorphWeights>,
}

impl Morphs<'_, '_> {
    /// Empty if the mesh has none.
    pub fn weights(&self, mesh: Entity) -> &[f32] {
        match self.own.get(mesh) {
            Ok(MeshMorphWeights::Value { weights }) => weights,
            Ok(MeshMorphWeights::Reference(owner)) => {
                self.shared.get(*owner).map_or(&[], MorphWeights::weights)
            }
            Err(_) => &[],
        }
    }
}

//! Where each node of a model is, or was last seen.
//!
//! Bevy goes on drawing a skin with the last matrix of a joint that has been despawned or disabled.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::math::Affine3A;
use bevy::prelude::*;

use crate::rig::{Rigging, Riggings};

/// In world space.
#[derive(Resource, Default, Deref)]
pub(crate) struct Places(EntityHashMap<Affine3A>);

/// It runs in untested frames too, since any frame may be a joint's last.
pub(crate) fn note_places(
    riggings: Res<Riggings>,
    transforms: Query<&GlobalTransform, Allow<Disabled>>,
    mut places: ResMut<Places>,
    mut earlier: Local<EntityHashMap<Affine3A>>,
) {
    std::mem::swap(&mut places.0, &mut earlier);
    places.0.clear();
    for entity in riggings.values().flat_map(Rigging::nodes) {
        let now = transforms.get(entity).ok().map(GlobalTransform::affine);
        if let Some(place) = now.or_else(|| earlier.get(&entity).copied()) {
            places.0.insert(entity, place);
        }
    }
}

//! Keeps each collider's model in step with its entities and their assets.

use std::sync::Arc;

use bevy::asset::UntypedAssetId;
use bevy::ecs::entity::EntityHashMap;
use bevy::mesh::skinning::SkinnedMeshInverseBindposes;
use bevy::prelude::*;

use crate::answers::Fault;
use crate::assets::AssetChanges;
use crate::collider::Collider;
use crate::hierarchy::{Found, Hierarchy};
use crate::layout::Layout;
use crate::models::{Built, Models, Promise};

/// A model, and the entities that pose it.
pub(crate) struct Rig {
    pub layout: Layout,
    pub promise: Arc<Promise>,
}

impl Rig {
    pub fn built(&self) -> Option<&Built> {
        self.promise.get()?.as_ref().ok()
    }
}

#[derive(Default)]
pub(crate) struct Rigging {
    /// Its model has been built, or has failed to build. It serves until the next one is ready.
    pub rig: Option<Arc<Rig>>,
    next: Option<Rig>,
    /// An asset of the newest of the two has changed.
    is_outdated: bool,
    /// For each part of `rig`, whether it still belongs to the collider. Hiding one needs no new model.
    pub present: Vec<bool>,
    /// Whether `rig` has every mesh as it is now.
    pub is_whole: bool,
    /// The nearest collider above.
    pub carrier: Option<Entity>,
}

impl Rigging {
    /// The entities that pose its model, and those that will pose the next.
    pub fn nodes(&self) -> impl Iterator<Item = Entity> {
        let rigs = self.rig.as_deref().into_iter().chain(&self.next);
        (rigs.flat_map(|rig| &rig.layout.nodes)).map(|node| node.entity)
    }

    /// Moves on to the next rig if that is ready, and gives its error.
    fn advance(&mut self) -> Option<occlide::Error> {
        let next = self.next.take_if(|next| next.promise.get().is_some())?;
        let error = next.promise.get()?.as_ref().err().cloned();
        self.rig = Some(Arc::new(next));
        error
    }

    fn compare(&mut self, collider: Entity, meshes: &[Found], hierarchy: &Hierarchy) {
        self.is_whole = false;
        let Some(rig) = &self.rig else { return };
        let layout = &rig.layout;
        self.present = vec![false; layout.parts.len()];
        let mut kept = 0;
        for part in meshes.iter().filter_map(|found| layout.find(found)) {
            self.present[part] = true;
            kept += 1;
        }
        // The mesh that has gone may be the one that kept the model from being built.
        let may_build_now = rig.built().is_none() && kept < layout.parts.len();
        self.is_whole = kept == meshes.len()
            && !(self.is_outdated || may_build_now || self.next.is_some())
            && layout.anchor == hierarchy.carriers(collider).last().unwrap_or(collider)
            && layout.keeps_parents(&self.present, hierarchy);
    }

    fn note_changes(&mut self, changed: &[UntypedAssetId]) {
        if let Some(newest) = self.next.as_ref().or(self.rig.as_deref()) {
            self.is_outdated |= changed.iter().any(|&asset| newest.layout.uses(asset));
            self.is_whole &= !self.is_outdated;
        }
    }
}

#[derive(Resource, Default, Deref, DerefMut)]
pub(crate) struct Riggings(EntityHashMap<Rigging>);

/// It is in none of the plugin's sets: a game that pauses those would have it miss events.
pub(crate) fn outdate_models(
    mut mesh_changes: AssetChanges<Mesh>,
    mut skin_changes: AssetChanges<SkinnedMeshInverseBindposes>,
    mut models: ResMut<Models>,
    mut riggings: ResMut<Riggings>,
) {
    let changed = [mesh_changes.read(), skin_changes.read()].concat();
    models.tidy(&changed);
    for rigging in riggings.values_mut() {
        rigging.note_changes(&changed);
    }
}

/// It runs before the animations, so that a scene that has just been spawned is still in its rest pose.
pub(crate) fn rig_colliders(
    colliders: Query<(Entity, NameOrEntity), With<Collider>>,
    hierarchy: Hierarchy,
    mut models: ResMut<Models>,
    mut riggings: ResMut<Riggings>,
    mut faults: MessageWriter<Fault>,
) {
    riggings.retain(|&collider, _| colliders.contains(collider));
    for (collider, name) in &colliders {
        let rigging = riggings.entry(collider).or_default();
        rigging.carrier = hierarchy.carriers(collider).next();
        if let Some(error) = rigging.advance() {
            faults.write(Fault::logged(Some(collider), error));
        }
        let meshes = hierarchy.meshes_of(collider);
        rigging.compare(collider, &meshes, &hierarchy);
        // One model at a time, or a mesh that changes in every frame would never get one.
        if !rigging.is_whole && rigging.next.is_none() && !meshes.is_empty() {
            let layout = Layout::new(collider, &meshes, &hierarchy);
            let promise = models.request(&name.to_string(), &layout, &meshes, &hierarchy);
            rigging.next = Some(Rig { layout, promise });
            rigging.is_outdated = false;
        }
    }
}

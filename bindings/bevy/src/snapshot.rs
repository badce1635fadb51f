//! Copies the poses that Bevy is about to draw.

use std::sync::Arc;
use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::mesh::morph::{MeshMorphWeights, MorphWeights};
use bevy::prelude::*;

use crate::cast::{Cast, CastId};
use crate::collider::{Collider, Teleported};
use crate::rig::{Rig, Rigging, Riggings};

/// All that one test needs.
pub(crate) struct Snapshot {
    pub posed_at: Duration,
    pub bodies: Vec<Body>,
    pub casts: Vec<(CastId, Cast)>,
}

/// One collider in one frame.
pub(crate) struct Body {
    pub entity: Entity,
    pub collider: Collider,
    pub rig: Arc<Rig>,
    pub is_whole: bool,
    pub carrier: Option<Entity>,
    pub has_jumped: bool,
    pub pose: Pose,
}

#[derive(PartialEq)]
pub(crate) struct Pose {
    /// Each node in world space. The first is the layout's anchor.
    pub nodes: Vec<Affine3A>,
    /// For each part, the weight of each of its morph targets, or nothing if the part is not there.
    pub parts: Vec<Option<Vec<f32>>>,
}

#[derive(SystemParam)]
pub(crate) struct Poses<'w, 's> {
    riggings: Res<'w, Riggings>,
    colliders: Query<'w, 's, (Entity, &'static Collider)>,
    transforms: Query<'w, 's, &'static GlobalTransform>,
    mesh_weights: Query<'w, 's, &'static MeshMorphWeights>,
    shared_weights: Query<'w, 's, &'static MorphWeights>,
    pub teleported: Query<'w, 's, Entity, With<Teleported>>,
}

impl Poses<'_, '_> {
    /// The colliders that have a model.
    pub fn bodies(&self) -> Vec<Body> {
        let bodies = self.colliders.iter().filter_map(|(entity, &collider)| {
            let rigging = self.riggings.get(&entity)?;
            let carrier_of = |below: &Entity| self.riggings.get(below)?.carrier;
            Some(Body {
                entity,
                collider,
                pose: self.pose(rigging)?,
                rig: rigging.rig.clone()?,
                is_whole: rigging.is_whole,
                carrier: rigging.carrier,
                has_jumped: std::iter::successors(Some(entity), carrier_of)
                    .any(|one| self.teleported.contains(one)),
            })
        });
        bodies.collect()
    }

    fn pose(&self, rigging: &Rigging) -> Option<Pose> {
        let rig = rigging.rig.as_ref()?;
        let (layout, built) = (&rig.layout, rig.built()?);
        let mut nodes: Vec<Affine3A> = Vec::with_capacity(layout.nodes.len());
        for node in &layout.nodes {
            nodes.push(match self.transforms.get(node.entity) {
                Ok(transform) => transform.affine(),
                // It has been despawned.
                Err(_) => node.parent.map_or(Affine3A::IDENTITY, |above| nodes[above]),
            });
        }
        let parts = (layout.parts.iter().zip(&rigging.present)).zip(&built.morph_targets);
        let parts = parts.map(|((part, is_present), &targets)| {
            is_present.then(|| {
                let mut weights = self.weights(part.entity).unwrap_or_default().to_vec();
                weights.resize(targets, 0.0);
                weights
            })
        });
        Some(Pose {
            nodes,
            parts: parts.collect(),
        })
    }

    fn weights(&self, mesh: Entity) -> Option<&[f32]> {
        Some(match self.mesh_weights.get(mesh).ok()? {
            MeshMorphWeights::Value { weights } => weights,
            MeshMorphWeights::Reference(owner) => self.shared_weights.get(*owner).ok()?.weights(),
        })
    }
}

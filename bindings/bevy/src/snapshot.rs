//! Copies the poses that Bevy is about to draw.

use std::sync::Arc;
use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;

use crate::cast::Asked;
use crate::collider::{Collider, Teleported};
use crate::morphs::Morphs;
use crate::places::Places;
use crate::rig::{Rig, Rigging, Riggings};
use crate::self_collision::SelfCollision;
use crate::separation::Question;

/// What one frame hands to the thread.
pub(crate) struct Snapshot {
    pub casts: Vec<Asked>,
    /// There are none if the thread is too far behind to be given more. The casts are then untested.
    pub bodies: Option<Vec<Body>>,
    /// Without one, only the casts are answered.
    pub test: Option<Test>,
}

/// What is asked along with the collisions.
pub(crate) struct Test {
    pub posed_at: Duration,
    pub standing_casts: Vec<Asked>,
    pub separations: Vec<Question>,
    pub wants_trails: bool,
}

/// One collider in one frame.
pub(crate) struct Body {
    pub entity: Entity,
    pub collider: Collider,
    pub self_collision: Option<SelfCollision>,
    pub rig: Arc<Rig>,
    pub is_whole: bool,
    pub carrier: Option<Entity>,
    pub has_jumped: bool,
    pub pose: Pose,
}

impl Body {
    pub fn transform(&self) -> Option<GlobalTransform> {
        let own = (self.rig.layout.nodes.iter()).position(|node| node.entity == self.entity)?;
        Some(self.pose.nodes[own].into())
    }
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
    places: Res<'w, Places>,
    colliders: Query<'w, 's, (Entity, &'static Collider, Option<&'static SelfCollision>)>,
    morphs: Morphs<'w, 's>,
    pub teleported: Query<'w, 's, Entity, With<Teleported>>,
}

impl Poses<'_, '_> {
    /// The colliders that have a model.
    pub fn bodies(&self) -> Vec<Body> {
        let bodies = self
            .colliders
            .iter()
            .filter_map(|(entity, &collider, own)| {
                let rigging = self.riggings.get(&entity)?;
                let carrier_of = |below: &Entity| self.riggings.get(below)?.carrier;
                Some(Body {
                    entity,
                    collider,
                    self_collision: own.cloned(),
                    pose: self.pose(entity, rigging)?,
                    rig: rigging.rig.clone()?,
                    is_whole: rigging.is_whole,
                    carrier: rigging.carrier,
                    has_jumped: std::iter::successors(Some(entity), carrier_of)
                        .any(|one| self.teleported.contains(one)),
                })
            });
        bodies.collect()
    }

    fn pose(&self, collider: Entity, rigging: &Rigging) -> Option<Pose> {
        let rig = rigging.rig.as_ref()?;
        let (layout, built) = (&rig.layout, rig.built()?);
        let mut nodes: Vec<Affine3A> = Vec::with_capacity(layout.nodes.len());
        for node in &layout.nodes {
            nodes.push(match self.places.get(&node.entity) {
                Some(&place) => place,
                // It was gone before the collider had it, so it can only be put at rest.
                None => {
                    let above = node.parent.map(|above| &nodes[above]);
                    *above.or(self.places.get(&collider))? * node.rest.compute_affine()
                }
            });
        }
        let parts = (layout.parts.iter().zip(&rigging.present)).zip(&built.morph_targets);
        let parts = parts.map(|((part, is_present), &targets)| {
            is_present.then(|| {
                let mut weights = self.morphs.weights(part.entity).to_vec();
                weights.resize(targets, 0.0);
                weights
            })
        });
        Some(Pose {
            nodes,
            parts: parts.collect(),
        })
    }
}

//! Tests the bones of one collider against each other.

use std::sync::Arc;

use bevy::prelude::*;
use occlide::{Error, Part, PartPair};

use crate::rig::Rig;

/// Beside a [`Collider`](crate::Collider): has groups of its bones tested against each other, such as a hand and the
/// chest. [`Collisions::self_collisions`](crate::Collisions::self_collisions) has the answers.
///
/// You name the groups, because the skin of two bones that adjoin crosses itself wherever it folds.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct SelfCollision(Arc<Vec<[Vec<Entity>; 2]>>);

impl SelfCollision {
    /// These pairs, and one more. A group has the triangles that its bones move most, and not those of the bones below.
    pub fn between(
        mut self,
        bones: impl IntoIterator<Item = Entity>,
        others: impl IntoIterator<Item = Entity>,
    ) -> Self {
        let groups = [bones.into_iter().collect(), others.into_iter().collect()];
        Arc::make_mut(&mut self.0).push(groups);
        self
    }

    pub(crate) fn part_pairs(&self, rig: &Rig) -> occlide::Result<Vec<PartPair>> {
        let (model, nodes) = (
            &rig.built().ok_or(Error::StaleModel)?.model,
            &rig.layout.nodes,
        );
        let bone_of = |node: usize| nodes[nodes[node].bone].entity;
        let part = |bones: &Vec<Entity>| {
            let is_own = |bone: &&Entity| nodes.iter().any(|node| node.entity == **bone);
            if let Some(stranger) = bones.iter().find(|bone| !is_own(bone)) {
                let cause =
                    format!("its SelfCollision names {stranger}, which is none of its bones");
                return Err(Error::Invalid(cause));
            }
            let chosen = (0..nodes.len()).filter(|&node| bones.contains(&bone_of(node)));
            Part::of_bones(model, &Vec::from_iter(chosen))
        };
        (self.0.iter())
            .map(|[bones, others]| PartPair::new(&part(bones)?, &part(others)?))
            .collect()
    }
}

//! Lays a collider's entities out as the nodes and meshes of an occlide model.

use bevy::asset::UntypedAssetId;
use bevy::ecs::entity::EntityHashMap;
use bevy::mesh::skinning::SkinnedMeshInverseBindposes;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::hierarchy::{Found, Hierarchy};

/// A node of the model. A joint that two skins bind differently has one for each.
pub(crate) struct Node {
    pub entity: Entity,
    /// It comes before this one.
    pub parent: Option<usize>,
    /// It has none if no vertex follows it.
    pub inverse_bind: Option<Mat4>,
    pub rest: Transform,
    /// The node whose entity answers give as the bone.
    pub bone: usize,
}

/// A mesh of the model.
pub(crate) struct Part {
    pub entity: Entity,
    pub asset: AssetId<Mesh>,
    pub node: usize,
    pub bind_poses: Option<AssetId<SkinnedMeshInverseBindposes>>,
    /// The node of each joint of its skin.
    pub joints: Vec<usize>,
    pub morph_weight_count: usize,
}

pub(crate) struct Layout {
    /// The outermost collider at or above this one. The nodes lead down from it, so that a sweep
    /// turns a sword about the shoulder and the elbow, as it does the hand that holds it.
    pub anchor: Entity,
    pub nodes: Vec<Node>,
    pub parts: Vec<Part>,
    part_of: EntityHashMap<usize>,
}

impl Layout {
    pub fn new(collider: Entity, meshes: &[Found], hierarchy: &Hierarchy) -> Self {
        let anchor = hierarchy.carriers(collider).last().unwrap_or(collider);
        let mut nodes = Nodes {
            hierarchy,
            anchor,
            list: Vec::new(),
            first_of: EntityHashMap::new(),
            bound: HashMap::new(),
        };
        nodes.first(collider);
        // The collider rests at the origin, however it is carried.
        for node in &mut nodes.list {
            node.rest = Transform::IDENTITY;
        }
        let parts = Vec::from_iter(meshes.iter().map(|found| nodes.part(collider, found)));
        Self {
            anchor,
            nodes: nodes.list,
            part_of: parts.iter().map(|part| part.entity).zip(0..).collect(),
            parts,
        }
    }

    /// The index of a mesh's part, unless it has none or has changed since.
    pub fn find(&self, found: &Found) -> Option<usize> {
        let index = *self.part_of.get(&found.entity)?;
        let part = &self.parts[index];
        let joints = part.joints.iter().map(|&node| self.nodes[node].entity);
        let has_same_skin = match found.skin {
            Some((skin, bind_poses)) => {
                part.bind_poses == Some(skin.inverse_bindposes.id())
                    && joints.eq(skin.joints.iter().copied().take(bind_poses.len()))
            }
            None => part.bind_poses.is_none(),
        };
        (part.asset == found.asset && has_same_skin).then_some(index)
    }

    /// Whether the marked parts and their joints still hang where they did. Losing a joint needs no new model.
    pub fn keeps_parents(&self, parts: &[bool], hierarchy: &Hierarchy) -> bool {
        let mut is_used = vec![false; self.nodes.len()];
        for (part, _) in self.parts.iter().zip(parts).filter(|(_, is)| **is) {
            for &node in part.joints.iter().chain([&part.node]) {
                is_used[node] = true;
            }
        }
        self.nodes.iter().enumerate().rev().all(|(index, node)| {
            let Some(parent) = node.parent.filter(|_| is_used[index]) else {
                return true;
            };
            is_used[parent] = true;
            hierarchy.parent(node.entity) == Some(self.nodes[parent].entity)
                || hierarchy.is_gone(node.entity)
        })
    }

    pub fn uses(&self, asset: UntypedAssetId) -> bool {
        (self.parts.iter())
            .any(|part| part.asset == asset || part.bind_poses.is_some_and(|id| id == asset))
    }
}

/// Where a joint without a parent leaves its vertices as they were modelled.
fn bind_pose(inverse_bind: Mat4) -> Transform {
    let pose = inverse_bind.try_inverse().map(Transform::from_matrix);
    pose.filter(Transform::is_finite).unwrap_or_default()
}

struct Nodes<'a, 'w, 's> {
    hierarchy: &'a Hierarchy<'w, 's>,
    anchor: Entity,
    list: Vec<Node>,
    first_of: EntityHashMap<usize>,
    /// By entity, and the bits of the inverse bind matrix.
    bound: HashMap<(Entity, [u32; 16]), usize>,
}

impl Nodes<'_, '_, '_> {
    fn part(&mut self, collider: Entity, found: &Found) -> Part {
        let node = self.bind(found.entity, Mat4::IDENTITY);
        // Bevy puts each primitive of a glTF mesh on a child of its node, which has the name.
        if let Some(parent) = self.list[node].parent.filter(|_| found.entity != collider) {
            self.list[node].bone = parent;
        }
        let joints = (found.skin.iter())
            .flat_map(|(skin, bind_poses)| skin.joints.iter().zip(bind_poses.iter()));
        Part {
            entity: found.entity,
            asset: found.asset,
            node,
            bind_poses: found.skin.map(|(skin, _)| skin.inverse_bindposes.id()),
            joints: Vec::from_iter(joints.map(|(&joint, &bind)| self.bind(joint, bind))),
            morph_weight_count: self.hierarchy.morphs.weights(found.entity).len(),
        }
    }

    /// An entity's first node. Those above it are added before it.
    fn first(&mut self, entity: Entity) -> usize {
        let above =
            |&below: &Entity| (self.hierarchy.parent(below)).filter(|_| below != self.anchor);
        let upwards = std::iter::successors(Some(entity), above);
        let missing = Vec::from_iter(upwards.take_while(|one| !self.first_of.contains_key(one)));
        let known = missing.last().and_then(above);
        let mut parent = known.map(|known| self.first_of[&known]);
        for &entity in missing.iter().rev() {
            let rest = self.hierarchy.transforms.get(entity).ok().copied();
            // A pose that is not finite is a fault of that frame, and must not spoil the model.
            let node = self.push(
                entity,
                parent,
                rest.filter(Transform::is_finite).unwrap_or_default(),
            );
            self.first_of.insert(entity, node);
            parent = Some(node);
        }
        self.first_of[&entity]
    }

    /// An entity's node with this inverse bind matrix.
    fn bind(&mut self, entity: Entity, inverse_bind: Mat4) -> usize {
        let key = (entity, inverse_bind.to_cols_array().map(f32::to_bits));
        if let Some(&known) = self.bound.get(&key) {
            return known;
        }
        let mut node = self.first(entity);
        if self.list[node].inverse_bind.is_some() {
            node = self.push(entity, self.list[node].parent, self.list[node].rest);
        }
        self.list[node].inverse_bind = Some(inverse_bind);
        if self.hierarchy.is_gone(entity) {
            self.list[node].rest = bind_pose(inverse_bind);
        }
        self.bound.insert(key, node);
        node
    }

    fn push(&mut self, entity: Entity, parent: Option<usize>, rest: Transform) -> usize {
        let index = self.list.len();
        self.list.push(Node {
            entity,
            parent,
            inverse_bind: None,
            rest,
            bone: index,
        });
        index
    }
}

//! The node hierarchy.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, DAffine3, Vec3, Vec4};

use super::carriage::Carriage;
use super::clip::{Channel, Clip, unit_rotation};
use super::constraint::{self, Constraint};
use super::inheritance::{self, Inheritance};
use super::source::{Local, Node, Parts};
use crate::error::{Result, require};
use crate::limits;
use crate::report::Bone;

/// A model's nodes, in the order of its source.
#[derive(Debug)]
pub struct Skeleton {
    /// Each node's name, or `node N`.
    pub names: Vec<Arc<str>>,
    /// Each node's parent.
    pub parents: Vec<Option<usize>>,
    /// Every node, each after its parent.
    pub parents_first: Vec<usize>,
    rest_parts: Vec<Parts>,
    rest_matrices: Vec<Affine3A>,
    rest_visible: Vec<bool>,
    /// By node: what f32 drops of its translation at rest.
    pub(super) remainders: BTreeMap<usize, Vec3>,
    /// One for each node, or none if all inherit as in glTF.
    inheritances: Vec<Inheritance>,
    /// Each after those that it depends on.
    constraints: Vec<Constraint>,
    pub(super) carriages: Vec<Carriage>,
}

impl Skeleton {
    pub(super) fn new(nodes: Vec<Node>, mut inheritances: Vec<Inheritance>) -> Result<Self> {
        limits::check("nodes", nodes.len(), limits::NODES)?;
        if !inheritances.is_empty() {
            inheritances.resize(nodes.len(), Inheritance::Whole);
        }
        let parents: Vec<_> = nodes.iter().map(|node| node.parent).collect();
        let parents_first = order_parents_first(&parents)?;
        let (rest_parts, rest_matrices): (Vec<_>, Vec<_>) = nodes
            .iter()
            .map(|node| both_forms(node.rest.unwrap_or(Local::Matrix(Affine3A::IDENTITY))))
            .unzip();
        for (index, matrix) in rest_matrices.iter().enumerate() {
            require!(
                matrix.is_finite(),
                "the transform of node {index} is not finite"
            );
        }
        let rest_visible = nodes.iter().map(|node| node.is_visible).collect();
        let names = nodes.into_iter().enumerate().map(|(index, node)| {
            let name = node.name.filter(|name| !name.is_empty());
            name.unwrap_or_else(|| format!("node {index}")).into()
        });
        Ok(Self {
            names: names.collect(),
            parents,
            parents_first,
            rest_parts,
            rest_matrices,
            rest_visible,
            remainders: BTreeMap::new(),
            inheritances,
            constraints: Vec::new(),
            carriages: Vec::new(),
        })
    }

    pub(crate) fn bone(&self, node: usize) -> Bone {
        Bone {
            node,
            name: self.names[node].clone(),
        }
    }

    /// Marks these nodes, and all that lie below them.
    pub(crate) fn branches(&self, roots: &[usize]) -> Vec<bool> {
        let mut marks = vec![false; self.parents.len()];
        for &root in roots.iter().filter(|&&root| root < self.parents.len()) {
            marks[root] = true;
        }
        for &node in &self.parents_first {
            marks[node] |= self.parents[node].is_some_and(|parent| marks[parent]);
        }
        marks
    }

    /// How many nodes lie above each node.
    pub(crate) fn depths(&self) -> Vec<u32> {
        let mut depths = vec![0; self.parents.len()];
        for &node in &self.parents_first {
            depths[node] = self.parents[node].map_or(0, |parent| depths[parent] + 1);
        }
        depths
    }

    /// Each node's transform relative to its parent, at rest.
    #[cfg(feature = "gltf")]
    pub(crate) fn rest_parts(&self) -> &[Parts] {
        &self.rest_parts
    }

    /// The nodes that constraints read.
    #[cfg(feature = "gltf")]
    pub(crate) fn constraint_sources(&self) -> impl Iterator<Item = usize> {
        self.constraints.iter().map(|constraint| constraint.source)
    }

    /// Takes the constraints that can be put in order, and returns whether that is all of them.
    pub(super) fn constrain(&mut self, constraints: &[Constraint]) -> Result<bool> {
        self.constraints = constraint::in_order(constraints, &self.parents)?;
        Ok(self.constraints.len() == constraints.len())
    }

    /// A node's transform relative to its parent, as some channels of it have it at a time.
    pub(crate) fn keyed(&self, node: usize, channels: &[Channel], time: f32) -> Parts {
        let mut parts = self.rest_parts[node];
        for channel in channels {
            channel.sample_transform(time, &mut parts);
        }
        parts
    }

    /// Writes each node's transform in model space: at a time of a clip, or at rest.
    pub(crate) fn pose(&self, moment: Option<(&Clip, f32)>, transforms: &mut Vec<Affine3A>) {
        transforms.clone_from(&self.rest_matrices);
        // Most skeletons need only the matrices.
        let mut locals = Vec::new();
        if !self.constraints.is_empty() || !self.inheritances.is_empty() {
            locals.clone_from(&self.rest_parts);
        }
        if let Some((clip, time)) = moment {
            for (node, channels) in clip.channels_by_node() {
                if (channels.iter()).any(|channel| channel.property.is_transform()) {
                    let parts = self.keyed(node, channels, time);
                    transforms[node] = parts.matrix();
                    if let Some(local) = locals.get_mut(node) {
                        *local = parts;
                    }
                }
            }
            self.apply_constraints(&mut locals, transforms);
        }
        self.compose(&locals, transforms);
    }

    /// The same for a blend of clips, whose weights sum to one.
    pub(super) fn blend(&self, moments: &[((&Clip, f32), f32)], transforms: &mut Vec<Affine3A>) {
        let locals = self.blend_locally(moments, transforms);
        self.compose(&locals, transforms);
    }

    /// The same pose in f64, for nodes that are far out. `rounded` is that pose in f32.
    pub(super) fn exact_pose(
        &self,
        moments: &[((&Clip, f32), f32)],
        rounded: &[Affine3A],
    ) -> Vec<DAffine3> {
        let mut matrices = Vec::new();
        let locals = self.blend_locally(moments, &mut matrices);
        let mut exact = vec![DAffine3::IDENTITY; locals.len()];
        for &node in &self.parents_first {
            // A node that the file gives as a matrix may have no equal in parts.
            let mut local = match locals[node].matrix() == matrices[node] {
                true => locals[node].exact_matrix(),
                false => matrices[node].as_daffine3(),
            };
            if matrices[node].translation == self.rest_matrices[node].translation {
                local.translation += self
                    .remainders
                    .get(&node)
                    .map_or(Vec3::ZERO, |&rest| rest)
                    .as_dvec3();
            }
            exact[node] = self.parents[node].map_or(local, |parent| exact[parent] * local);
            if self
                .inheritances
                .get(node)
                .is_some_and(|&way| way != Inheritance::Whole)
            {
                exact[node].matrix3 = rounded[node].matrix3.as_dmat3();
            }
        }
        self.carriages
            .iter()
            .for_each(|one| one.apply_exactly(&mut exact));
        exact
    }

    /// Writes each node's transform relative to its parent, and gives the same in parts.
    fn blend_locally(
        &self,
        moments: &[((&Clip, f32), f32)],
        transforms: &mut Vec<Affine3A>,
    ) -> Vec<Parts> {
        transforms.clone_from(&self.rest_matrices);
        let mut locals = self.rest_parts.clone();
        for (node, local) in locals.iter_mut().enumerate() {
            let moves = |clip: &Clip| {
                clip.channels_of(node)
                    .iter()
                    .any(|one| one.property.is_transform())
            };
            if !moments.iter().any(|((clip, _), _)| moves(clip)) {
                continue;
            }
            let (mut translation, mut rotation, mut scale) = (Vec3::ZERO, Vec4::ZERO, Vec3::ZERO);
            for &((clip, time), weight) in moments {
                let parts = self.keyed(node, clip.channels_of(node), time);
                let turn = Vec4::from(parts.rotation);
                translation += weight * parts.translation;
                // A quaternion and its opposite are one rotation.
                rotation += weight.copysign(turn.dot(rotation)) * turn;
                scale += weight * parts.scale;
            }
            *local = Parts {
                translation,
                rotation: unit_rotation(rotation),
                scale,
            };
            transforms[node] = local.matrix();
        }
        if !moments.is_empty() {
            self.apply_constraints(&mut locals, transforms);
        }
        locals
    }

    fn apply_constraints(&self, locals: &mut [Parts], transforms: &mut [Affine3A]) {
        for constraint in &self.constraints {
            let node = constraint.node;
            locals[node].rotation = constraint.rotation(&self.parents, &self.rest_parts, locals);
            transforms[node] = locals[node].matrix();
        }
    }

    /// Takes transforms from their parents' space to the model's.
    fn compose(&self, locals: &[Parts], transforms: &mut [Affine3A]) {
        if self.inheritances.is_empty() {
            for &node in &self.parents_first {
                if let Some(parent) = self.parents[node] {
                    transforms[node] = transforms[parent] * transforms[node];
                }
            }
        } else {
            let (parents, order) = (&self.parents, &self.parents_first);
            inheritance::compose(&self.inheritances, parents, order, locals, transforms);
        }
        for carriage in &self.carriages {
            carriage.apply(transforms);
        }
    }

    /// Writes whether each node is visible, and all the nodes above it.
    pub(super) fn show(&self, moment: Option<(&Clip, f32)>, visible: &mut Vec<bool>) {
        visible.clone_from(&self.rest_visible);
        if let Some((clip, time)) = moment {
            for channel in clip.channels() {
                if let Some(is_visible) = channel.sample_visibility(time) {
                    visible[channel.node] = is_visible;
                }
            }
        }
        if visible.contains(&false) {
            for &node in &self.parents_first {
                visible[node] &= self.parents[node].is_none_or(|parent| visible[parent]);
            }
        }
    }
}

fn both_forms(local: Local) -> (Parts, Affine3A) {
    match local {
        Local::Parts(mut parts) => {
            // A rotation that is not finite stays so, for the caller to refuse.
            if parts.rotation.is_finite() {
                parts.rotation = unit_rotation(parts.rotation.into());
            }
            (parts, parts.matrix())
        }
        Local::Matrix(matrix) => {
            let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
            let rotation = unit_rotation(rotation.into());
            (
                Parts {
                    translation,
                    rotation,
                    scale,
                },
                matrix,
            )
        }
    }
}

fn order_parents_first(parents: &[Option<usize>]) -> Result<Vec<usize>> {
    let mut children = vec![Vec::new(); parents.len()];
    let mut order = Vec::with_capacity(parents.len());
    for (node, &parent) in parents.iter().enumerate() {
        if let Some(parent) = parent {
            require!(
                parent < parents.len(),
                "node {node} has parent {parent}, which does not exist"
            );
            children[parent].push(node);
        } else {
            order.push(node);
        }
    }
    let mut next = 0;
    while let Some(&node) = order.get(next) {
        order.append(&mut children[node]);
        next += 1;
    }
    // A walk down from the roots misses only the nodes in or below a cycle.
    require!(
        order.len() == parents.len(),
        "the nodes form a cycle: one is its own ancestor"
    );
    Ok(order)
}

//! The node hierarchy.

use std::sync::Arc;

use glam::{Affine3A, DAffine3, Vec3, Vec4};

use super::channel::Channel;
use super::clip::Clip;
use super::constraint::{self, Constraint};
use super::matrix::unit_rotation;
use super::source::{CarriedJoint, Inheritance, Local, Node, Trs};
use crate::error::{Result, require};
use crate::limits;
use crate::report::Bone;

/// A model's nodes, in the order of its source.
#[derive(Debug)]
pub struct Skeleton {
    /// Each node's name, or `node N`.
    pub names: Vec<Arc<str>>,
    bones: Vec<Bone>,
    /// Each node's parent.
    pub parents: Vec<Option<usize>>,
    /// Every node, each after its parent.
    pub parents_first: Vec<usize>,
    /// Each node's transform relative to its parent, at rest.
    pub(crate) rest_trs: Vec<Trs>,
    rest_matrices: Vec<Affine3A>,
    rest_visible: Vec<bool>,
    /// What f32 drops of each node's translation at rest.
    remainders: Vec<Vec3>,
    /// One for each node, or none if all inherit as in glTF.
    inheritances: Vec<Inheritance>,
    /// Each after those that it depends on.
    pub(crate) constraints: Vec<Constraint>,
    carried_joints: Vec<CarriedJoint>,
}

impl Skeleton {
    /// It drops the constraints that cannot be put in order.
    pub(super) fn new(
        nodes: &[Node],
        constraints: &[Constraint],
        carried_joints: Vec<CarriedJoint>,
    ) -> Result<Self> {
        limits::check("nodes", nodes.len(), limits::NODES)?;
        let mut inheritances = Vec::from_iter(nodes.iter().map(|node| node.inheritance));
        if inheritances.iter().all(|&way| way == Inheritance::Whole) {
            inheritances.clear();
        }
        let parents: Vec<_> = nodes.iter().map(|node| node.parent).collect();
        let parents_first = order_parents_first(&parents)?;
        let (rest_trs, rest_matrices): (Vec<_>, Vec<_>) = nodes
            .iter()
            .map(|node| both_forms(node.rest.unwrap_or(Local::Matrix(Affine3A::IDENTITY))))
            .unzip();
        for (index, matrix) in rest_matrices.iter().enumerate() {
            require!(
                matrix.is_finite(),
                "the transform of node {index} is not finite"
            );
        }
        let name = |(index, node): (usize, &Node)| match &*node.name {
            "" => format!("node {index}").into(),
            name => name.into(),
        };
        let names: Vec<Arc<str>> = nodes.iter().enumerate().map(name).collect();
        let bone = |(node, name): (usize, &Arc<str>)| Bone {
            node,
            name: name.clone().into(),
        };
        Ok(Self {
            bones: names.iter().enumerate().map(bone).collect(),
            names,
            constraints: constraint::in_order(constraints, &parents)?,
            parents,
            parents_first,
            rest_trs,
            rest_matrices,
            rest_visible: nodes.iter().map(|node| !node.is_hidden).collect(),
            remainders: nodes.iter().map(|node| node.remainder).collect(),
            inheritances,
            carried_joints,
        })
    }

    #[inline]
    pub(crate) fn bone(&self, node: usize) -> Bone {
        self.bones[node].clone()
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

    /// A node's transform relative to its parent, as some channels of it have it at a time.
    pub(crate) fn keyed(&self, node: usize, channels: &[Channel], time: f32) -> Trs {
        let mut trs = self.rest_trs[node];
        for channel in channels {
            channel.sample_transform(time, &mut trs);
        }
        trs
    }

    /// Each node's transform in model space, at rest.
    pub(crate) fn rest_globals(&self) -> Vec<Affine3A> {
        let mut globals = Vec::new();
        self.pose(None, &mut globals);
        globals
    }

    /// Writes each node's transform in model space: at a time of a clip, or at rest.
    pub(crate) fn pose(&self, moment: Option<(&Clip, f32)>, transforms: &mut Vec<Affine3A>) {
        transforms.clone_from(&self.rest_matrices);
        let mut locals = self.rest_trs.clone();
        if let Some((clip, time)) = moment {
            let packed = clip.packed();
            packed.sample(time, &mut locals);
            for &node in &packed.nodes {
                transforms[node as usize] = locals[node as usize].matrix();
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
            // A node that the file gives as a matrix may have no equal as a `Trs`.
            let mut local = match locals[node].matrix() == matrices[node] {
                true => locals[node].exact_matrix(),
                false => matrices[node].as_daffine3(),
            };
            if matrices[node].translation == self.rest_matrices[node].translation {
                local.translation += self.remainders[node].as_dvec3();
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
        for joint in &self.carried_joints {
            let carry = exact[joint.carrier] * joint.from_bind.as_daffine3();
            exact[joint.node] = carry * exact[joint.node];
        }
        exact
    }

    /// Writes each node's transform relative to its parent, and gives the same decomposed.
    fn blend_locally(
        &self,
        moments: &[((&Clip, f32), f32)],
        transforms: &mut Vec<Affine3A>,
    ) -> Vec<Trs> {
        transforms.clone_from(&self.rest_matrices);
        let mut locals = self.rest_trs.clone();
        for (node, local) in locals.iter_mut().enumerate() {
            if !moments.iter().any(|((clip, _), _)| clip.moves(node)) {
                continue;
            }
            let (mut translation, mut rotation, mut scale) = (Vec3::ZERO, Vec4::ZERO, Vec3::ZERO);
            for &((clip, time), weight) in moments {
                let trs = self.keyed(node, clip.channels_of(node), time);
                let turn = Vec4::from(trs.rotation);
                translation += weight * trs.translation;
                // A quaternion and its opposite are one rotation.
                rotation += weight.copysign(turn.dot(rotation)) * turn;
                scale += weight * trs.scale;
            }
            *local = Trs {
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

    fn apply_constraints(&self, locals: &mut [Trs], transforms: &mut [Affine3A]) {
        for constraint in &self.constraints {
            let node = constraint.node;
            locals[node].rotation = constraint.rotation(&self.parents, &self.rest_trs, locals);
            transforms[node] = locals[node].matrix();
        }
    }

    /// Takes transforms from their parents' space to the model's.
    fn compose(&self, locals: &[Trs], transforms: &mut [Affine3A]) {
        if self.inheritances.is_empty() {
            for &node in &self.parents_first {
                if let Some(parent) = self.parents[node] {
                    transforms[node] = transforms[parent] * transforms[node];
                }
            }
        } else {
            self.compose_with_inheritances(locals, transforms);
        }
        for joint in &self.carried_joints {
            let carry = transforms[joint.carrier] * joint.from_bind;
            transforms[joint.node] = carry * transforms[joint.node];
        }
    }

    fn compose_with_inheritances(&self, locals: &[Trs], transforms: &mut [Affine3A]) {
        // Each node's transform is its unscaled one, after its scale.
        let mut unscaled = vec![Affine3A::IDENTITY; locals.len()];
        let mut scales = vec![Vec3::ONE; locals.len()];
        for &node in &self.parents_first {
            let mut local = locals[node];
            let above = match (self.parents[node], self.inheritances[node]) {
                (None, _) => Affine3A::IDENTITY,
                (Some(parent), Inheritance::Whole) => transforms[parent],
                (Some(parent), Inheritance::Unsheared { scale_of }) => {
                    local.translation *= scales[parent];
                    local.scale *= scale_of.map_or(Vec3::ONE, |node| scales[node]);
                    unscaled[parent]
                }
            };
            unscaled[node] =
                above * Affine3A::from_rotation_translation(local.rotation, local.translation);
            scales[node] = local.scale;
            transforms[node] = unscaled[node] * Affine3A::from_scale(local.scale);
        }
    }

    /// Writes whether each node is visible, and all the nodes above it.
    pub(super) fn show(&self, moment: Option<(&Clip, f32)>, visible: &mut Vec<bool>) {
        visible.clone_from(&self.rest_visible);
        if let Some((clip, time)) = moment {
            for channel in &clip.packed().visibility {
                visible[channel.node] = channel.sample_visibility(time);
            }
        }
        if visible.contains(&false) {
            for &node in &self.parents_first {
                visible[node] &= self.parents[node].is_none_or(|parent| visible[parent]);
            }
        }
    }
}

fn both_forms(local: Local) -> (Trs, Affine3A) {
    match local {
        Local::Trs(mut trs) => {
            // A rotation that is not finite stays so, for the caller to refuse.
            if trs.rotation.is_finite() {
                trs.rotation = unit_rotation(trs.rotation.into());
            }
            (trs, trs.matrix())
        }
        Local::Matrix(matrix) => {
            let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
            let trs = Trs {
                translation,
                rotation: unit_rotation(rotation.into()),
                scale,
            };
            (trs, matrix)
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

//! Nodes that turn with other nodes, as `VRMC_node_constraint` specifies: twist bones and sleeves.

use glam::{Affine3A, Quat, Vec3};

use super::source::Trs;
use crate::error::Result;
use crate::limits;

/// Each may cost a walk up the skeleton in every frame.
const MOST_CONSTRAINTS: usize = 1_024;

/// Sets the rotation of `node` from `source`, in place of any keys. Both nodes exist.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Constraint {
    pub node: usize,
    pub source: usize,
    pub kind: ConstraintKind,
    /// How far it turns the node from its rest, from 0 to 1.
    pub weight: f32,
}

/// The axes are the constrained node's own.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ConstraintKind {
    /// It takes the source's twist about this axis.
    Roll(Vec3),
    /// It points this axis at the source.
    Aim(Vec3),
    /// It takes all of the source's local rotation.
    Rotation,
}

impl Constraint {
    /// The node's local rotation. `rest` and `posed` hold each node's local transform.
    pub(super) fn rotation(&self, parents: &[Option<usize>], rest: &[Trs], posed: &[Trs]) -> Quat {
        let own_rest = rest[self.node].rotation;
        let (source_rest, source) = (rest[self.source].rotation, posed[self.source].rotation);
        let full = match self.kind {
            ConstraintKind::Rotation => own_rest * source_rest.inverse() * source,
            ConstraintKind::Roll(axis) => {
                let turn = own_rest.inverse() * source * source_rest.inverse() * own_rest;
                let swing = Quat::from_rotation_arc(axis, (turn * axis).normalize());
                own_rest * swing.inverse() * turn
            }
            ConstraintKind::Aim(axis) => {
                let position = |node| {
                    let upward = lineage(parents, node).map(|node| posed[node].matrix());
                    upward
                        .fold(Affine3A::IDENTITY, |below, above| above * below)
                        .translation
                };
                let upward = lineage(parents, self.node).skip(1);
                let parent =
                    upward.fold(Quat::IDENTITY, |below, node| posed[node].rotation * below);
                let way =
                    parent.inverse() * Vec3::from(position(self.source) - position(self.node));
                let from = (own_rest * axis).normalize();
                Quat::from_rotation_arc(from, way.normalize_or(from)) * own_rest
            }
        };
        own_rest.slerp(full.normalize(), self.weight)
    }

    /// The nodes whose rotations it reads.
    fn inputs(&self, parents: &[Option<usize>]) -> Vec<usize> {
        match self.kind {
            ConstraintKind::Aim(_) => [self.node, self.source]
                .into_iter()
                .flat_map(|node| lineage(parents, node).skip(1))
                .collect(),
            _ => vec![self.source],
        }
    }
}

/// A node, and then each node above it. The parents must form no cycle.
pub(crate) fn lineage(parents: &[Option<usize>], node: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(node), |&node| parents[node])
}

/// Puts each constraint after those that it depends on, and drops the ones that depend on a ring.
pub(super) fn in_order(all: &[Constraint], parents: &[Option<usize>]) -> Result<Vec<Constraint>> {
    limits::check("node constraints", all.len(), MOST_CONSTRAINTS)?;
    let mut constraint_of = vec![None; parents.len()];
    for (index, constraint) in all.iter().enumerate() {
        constraint_of[constraint.node] = Some(index);
    }
    let mut followers = vec![Vec::new(); all.len()];
    let mut awaited = vec![0; all.len()];
    for (index, constraint) in all.iter().enumerate() {
        for input in constraint.inputs(parents) {
            if let Some(earlier) = constraint_of[input] {
                followers[earlier].push(index);
                awaited[index] += 1;
            }
        }
    }
    let mut ready: Vec<_> = (0..all.len())
        .filter(|&index| awaited[index] == 0)
        .collect();
    let mut ordered = Vec::new();
    while let Some(index) = ready.pop() {
        ordered.push(all[index]);
        for &follower in &followers[index] {
            awaited[follower] -= 1;
            ready.extend((awaited[follower] == 0).then_some(follower));
        }
    }
    Ok(ordered)
}

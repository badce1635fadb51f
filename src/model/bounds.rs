//! Boxes that hold a posed surface, found without skinning it.
//!
//! A skinned vertex is a weighted mean of the places where each of its joints would put it. So it
//! lies in any one box around the moved boxes of *all* its joints, though it may leave each of them.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3A};

use super::aabb::Aabb;
use super::surface::{Mesh, Surface};

/// Covers the rounding of f32 skinning and the tolerance of touching, as a share of a coordinate.
/// `BOUNDS_SLACK` in `shaders/common/box.glsl` is the same.
pub(crate) const BOUNDS_SLACK: f32 = 2e-6;

/// The box, in bind space, around those of some vertices that one joint moves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct JointBox {
    pub joint: u32,
    pub bind: Aabb,
    /// The joint's largest weight on any of the vertices.
    pub most_weight: f32,
}

impl JointBox {
    /// One box for each joint that moves any of the vertices.
    pub(super) fn around(surface: &Surface, vertices: impl Iterator<Item = u32>) -> Vec<Self> {
        let points = vertices.flat_map(|vertex| {
            let bind = Aabb::around([surface.positions[vertex as usize]]);
            (surface.influences_of(vertex as usize).iter()).map(move |influence| Self {
                joint: influence.joint,
                bind,
                most_weight: influence.weight,
            })
        });
        let with_slack = |found: Self| {
            let magnitude = found.bind.min.abs().max(found.bind.max.abs());
            Self {
                bind: found.bind.widened(magnitude * BOUNDS_SLACK),
                ..found
            }
        };
        Self::merged(points).into_iter().map(with_slack).collect()
    }

    /// One box for each joint, around all of its boxes.
    pub(super) fn merged(parts: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut boxes = BTreeMap::new();
        for part in parts {
            let whole = boxes.entry(part.joint).or_insert(part);
            whole.bind = whole.bind.union(part.bind);
            whole.most_weight = whole.most_weight.max(part.most_weight);
        }
        boxes.into_values().collect()
    }
}

/// What bounds one mesh in any pose.
#[derive(Debug)]
pub(crate) struct MeshBounds {
    joint_boxes: Vec<JointBox>,
    /// How far each of its morph targets, at weight 1, moves any vertex along each axis.
    target_reaches: Vec<Vec3A>,
}

impl MeshBounds {
    pub(super) fn new(surface: &Surface, mesh: &Mesh) -> Self {
        let mut target_reaches = vec![Vec3A::ZERO; mesh.morph_targets.len()];
        for morph in mesh
            .vertices
            .clone()
            .flat_map(|vertex| surface.morphs_of(vertex))
        {
            let reach = &mut target_reaches[morph.target as usize - mesh.morph_targets.start];
            *reach = reach.max(morph.position.abs().into());
        }
        let mut is_seen = vec![false; mesh.vertices.len()];
        let corners = surface.triangles[mesh.triangles.clone()].as_flattened();
        let each_once = corners.iter().copied().filter(|&vertex| {
            !std::mem::replace(&mut is_seen[vertex as usize - mesh.vertices.start], true)
        });
        Self {
            joint_boxes: JointBox::around(surface, each_once),
            target_reaches,
        }
    }

    /// How far the mesh's morph targets, at these weights, may move a vertex in bind space.
    pub(crate) fn morph_reach(&self, weights: &[f32]) -> Vec3A {
        let reaches = self.target_reaches.iter().zip(weights);
        reaches
            .map(|(reach, weight)| reach * weight.abs())
            .sum::<Vec3A>()
            * (1.0 + BOUNDS_SLACK)
    }

    pub(crate) fn joint_boxes(&self) -> &[JointBox] {
        &self.joint_boxes
    }

    /// The joints that move it.
    pub(crate) fn joints(&self) -> impl Iterator<Item = usize> {
        self.joint_boxes
            .iter()
            .map(|joint_box| joint_box.joint as usize)
    }

    /// The box around the posed mesh, or `None` if the pose is not finite.
    pub(crate) fn posed(&self, palette: &[Affine3A], morph_reach: Vec3A) -> Option<Aabb> {
        self.joint_boxes
            .iter()
            .try_fold(Aabb::EMPTY, |bounds, joint_box| {
                let matrix = &palette[joint_box.joint as usize];
                let moved = joint_box.bind.widened(morph_reach).moved(matrix);
                let moved = moved.widened(matrix.translation.abs() * BOUNDS_SLACK);
                (moved.min.is_finite() && moved.max.is_finite()).then(|| bounds.union(moved))
            })
    }
}

//! Bounds how far a model's skin slips against its joints in some poses.
//!
//! Seen from one joint, a vertex that other joints pull on has slipped from its place at rest. Two triangles
//! can only cross if they lay no further apart at rest than they have slipped together. So where
//! both have slipped little against one joint, their crossing is as near as a crease, however large they are.

use std::collections::BTreeMap;

use glam::{Affine3A, Mat3A, Vec3A};

use crate::model::cluster::Cluster;
use crate::model::{Model, ModelData};

/// The most that a chain of f32 matrices is off, as a share of the coordinates.
const ROUNDING: f32 = 1e-5;

/// The most that each joint has moved against each joint whose subtree it pulls on, in the poses so far.
pub(super) struct Bends {
    model: Model,
    rest_palette: Vec<Affine3A>,
    /// By the subtree's joint, and then the one that pulls.
    bends: BTreeMap<[u32; 2], Bend>,
    /// For the joint of each rigid mesh, that of the first on the same parent. Such props mostly move as one.
    first_siblings: BTreeMap<u32, u32>,
}

/// A point in bind space slips by no more than `shift`, and `swing` times its distance from the pivot.
struct Bend {
    pivot: Vec3A,
    shift: f32,
    swing: f32,
}

impl Bends {
    pub(super) fn new(model: &Model) -> Self {
        let data = &*model.data;
        let (mut bends, mut first_siblings, mut firsts) =
            (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        for subtree in &data.bvh.nodes[data.bvh.levels[0].clone()] {
            let own = subtree.joint_boxes[0].joint;
            let mut pairs =
                Vec::from_iter(subtree.joint_boxes[1..].iter().map(|one| [own, one.joint]));
            let mesh = &data.surface.meshes[subtree.mesh as usize];
            if !mesh.is_skinned {
                let first = *firsts
                    .entry(data.skeleton.parents[mesh.node])
                    .or_insert(own);
                first_siblings.insert(own, first);
                pairs.extend((first != own).then_some([first, own]));
            }
            for [own, joint] in pairs {
                let bend = Bend {
                    pivot: pivot_between(data, [own, joint]),
                    shift: 0.0,
                    swing: 0.0,
                };
                bends.insert([own, joint], bend);
            }
        }
        let rest_nodes = data.skeleton.rest_globals();
        Self {
            model: model.clone(),
            rest_palette: (data.surface.palette(Affine3A::IDENTITY, &rest_nodes)).collect(),
            bends,
            first_siblings,
        }
    }

    /// A joint that this one may hardly move against. It is itself, unless it carries a prop.
    pub(super) fn first_sibling(&self, joint: u32) -> u32 {
        *self.first_siblings.get(&joint).unwrap_or(&joint)
    }

    /// Takes in a pose, by each joint's matrix.
    pub(super) fn add(&mut self, palette: &[Affine3A]) {
        for (joints, bend) in &mut self.bends {
            let [own, other] = joints.map(|joint| joint as usize);
            // Where the other joint puts a point, once the subtree's own has been taken back to rest.
            let posed = self.rest_palette[own] * palette[own].inverse() * palette[other];
            let rest = self.rest_palette[other];
            let [moved, at_rest] = [posed, rest].map(|one| one.transform_point3a(bend.pivot));
            let rounding = ROUNDING * (bend.pivot.length() + at_rest.length());
            bend.shift = larger(bend.shift, moved.distance(at_rest) + rounding);
            bend.swing = larger(bend.swing, most_stretch(posed.matrix3 - rest.matrix3));
        }
    }

    /// Whether each point of a cluster has kept within `reach` of its place at rest, as seen from a joint:
    /// its subtree's, or that one's first sibling.
    /// Morph targets are not counted.
    pub(super) fn keeps_within(&self, reach: f32, cluster: &Cluster, own: u32) -> bool {
        let surface = &self.model.data.surface;
        cluster.vertices.iter().all(|&vertex| {
            let place = Vec3A::from(surface.positions[vertex as usize]);
            let pulls =
                (surface.influences_of(vertex as usize).iter()).filter(|one| one.joint != own);
            let slips = pulls.map(|pull| match self.bends.get(&[own, pull.joint]) {
                Some(bend) => {
                    pull.weight.abs() * (bend.shift + bend.swing * place.distance(bend.pivot))
                }
                None => f32::INFINITY,
            });
            slips.sum::<f32>() < reach
        })
    }
}

/// Where two joints turn against each other, in bind space: at the lower one. Any point would be right, and this is tight.
fn pivot_between(data: &ModelData, joints: [u32; 2]) -> Vec3A {
    let [own, other] = joints.map(|joint| &data.surface.joints[joint as usize]);
    let mut above = std::iter::successors(Some(own.node), |&node| data.skeleton.parents[node]);
    let lower = if above.any(|node| node == other.node) {
        own
    } else {
        other
    };
    lower.inverse_bind.inverse().translation
}

/// A joint that is scaled to nothing has no inverse. That must count as any slip at all, and `f32::max` would drop its NaN.
fn larger(so_far: f32, new: f32) -> f32 {
    if new.is_nan() {
        f32::INFINITY
    } else {
        so_far.max(new)
    }
}

/// A bound on a matrix's largest singular value, which is within 8% of it: the 16th root of the sum of all their 16th powers.
fn most_stretch(matrix: Mat3A) -> f32 {
    let mut power = matrix.transpose().as_dmat3() * matrix.as_dmat3();
    for _ in 0..3 {
        power *= power;
    }
    let trace = power.x_axis.x + power.y_axis.y + power.z_axis.z;
    trace.sqrt().sqrt().sqrt().sqrt() as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each vertex is skinned in f64, and taken back to rest by its cluster's own joint.
    #[test]
    fn no_cluster_slips_further_than_it_is_said_to() {
        let model = Model::load("assets/dragon.glb").unwrap();
        let (data, mut bends) = (&*model.data, Bends::new(&model));
        let palettes = [0.3, 2.1, 4.4].map(|time| {
            let mut nodes = Vec::new();
            data.skeleton
                .pose(Some((&model.clips()[0], time)), &mut nodes);
            Vec::from_iter(
                data.surface
                    .palette(Affine3A::from_rotation_y(time), &nodes),
            )
        });
        palettes.iter().for_each(|palette| bends.add(palette));

        let skinned = |palette: &[Affine3A], vertex: usize| -> glam::DVec3 {
            let place = data.surface.positions[vertex].as_dvec3();
            let moved = |joint: u32| {
                palette[joint as usize]
                    .as_daffine3()
                    .transform_point3(place)
            };
            (data.surface.influences_of(vertex).iter())
                .map(|one| f64::from(one.weight) * moved(one.joint))
                .sum()
        };
        let (mut bent, mut closely_bounded) = (0, 0);
        for node in &data.bvh.nodes {
            let (Some(cluster), [own, _, ..]) = (&node.cluster, &node.joint_boxes[..]) else {
                continue;
            };
            let (joint, rest) = (own.joint as usize, &bends.rest_palette);
            let slips = palettes.iter().flat_map(|palette| {
                let back = rest[joint].as_daffine3() * palette[joint].as_daffine3().inverse();
                (cluster.vertices.iter().map(|&vertex| vertex as usize)).map(move |vertex| {
                    back.transform_point3(skinned(palette, vertex))
                        .distance(skinned(rest, vertex))
                })
            });
            let slip = slips.fold(0.0, f64::max) as f32;
            assert!(slip < 1e-5 || !bends.keeps_within(slip, cluster, own.joint));
            bent += 1;
            closely_bounded +=
                usize::from(bends.keeps_within(4.0 * slip + 1e-3, cluster, own.joint));
        }
        assert!(
            bent > 100 && closely_bounded > bent / 2,
            "{closely_bounded} of {bent}"
        );
    }
}

//! Tells the GPU which pairs of clusters can hold nothing but creases, so that it need not test them.
//!
//! Each node of the BVH gets a bounding sphere in the rest pose, a bit mask of its parts, and one of the parts
//! that are not their neighbours. Dressed skin and cloth count as two more parts, which are no neighbours.
//! It only saves work: whatever it lets through, the filter judges triangle by triangle.

use std::collections::BTreeSet;

use glam::Vec3;

use super::bends::Bends;
use super::outfits::{Dress, Outfits};
use super::parts::Parts;
use crate::detect::resources::constants::NONE;
use crate::detect::resources::records::RestCluster;
use crate::model::ModelData;
use crate::model::aabb::Aabb;
use crate::model::bvh::BvhNode;
use crate::model::cluster::Cluster;

/// Each pair of parts is looked at, so a model with more goes without.
const MOST_PARTS: usize = 1_024;
/// The highest two bits of a mask of parts, where a model has an outfit.
const SKIN: u64 = 1 << 62;
const CLOTH: u64 = 1 << 63;
/// Two clusters that each slip by less than this share of a crease's reach stay within that reach together.
const SLIP_SHARE: f32 = 0.49;

/// A record for each node of a model's BVH, unless nothing is excused. `near` is in the model's units.
pub fn crease_table(
    parts: &Parts,
    outfits: Option<&Outfits>,
    near: f32,
) -> Option<Vec<RestCluster>> {
    let data = &*parts.model.data;
    let part_of = |joint: u32| parts.part_of(data.surface.joints[joint as usize].node);
    let joint_boxes = data.bvh.nodes.iter().flat_map(|node| &node.joint_boxes);
    let all = BTreeSet::from_iter(joint_boxes.map(|one| part_of(one.joint)));
    let all = Vec::from_iter(all);
    if !near.is_normal() || all.len() > MOST_PARTS {
        return None;
    }
    // Where there are more parts than bits, some share one, and less is excused.
    let bits = outfits.map_or(u64::BITS, |_| SKIN.ilog2()) as usize;
    let bit = |index: usize| 1_u64 << (index * bits / all.len());
    let non_neighbours = Vec::from_iter(all.iter().map(|&part| {
        let non_neighbours = all.iter().enumerate().filter(|&(_, &other)| {
            let both = [part.min(other), part.max(other)];
            !parts.are_neighbours(both) || parts.fork_between(both).is_some()
        });
        non_neighbours.fold(0, |bits, (index, _)| bits | bit(index))
    }));

    let words = |bits: u64| [bits as u32, (bits >> 32) as u32];
    let describe = |node: &BvhNode, cluster: &Cluster| {
        let bones = cluster
            .rivals
            .iter()
            .copied()
            .chain([node.joint_boxes[0].joint]);
        let indices = bones
            .map(part_of)
            .map(|part| all.partition_point(|&other| other < part));
        let (centre, radius) = bounding_sphere(&parts.rest, cluster);
        // Far from the model's origin, the centre is itself rounded.
        let rounding = 4.0 * f32::EPSILON * centre.length();
        let layers = outfits.map_or(0, |outfits| layers_in(parts, outfits, cluster));
        let other_layers = (layers & SKIN) << 1 | (layers & CLOTH) >> 1;
        RestCluster {
            centre: centre / near,
            radius: (radius + rounding) / near,
            parts: words(
                indices
                    .clone()
                    .fold(layers, |bits, index| bits | bit(index)),
            ),
            non_neighbours: words(
                indices.fold(other_layers, |bits, index| bits | non_neighbours[index]),
            ),
            rigid_joint: match &node.joint_boxes[..] {
                [only] if !is_morphed(data, cluster) => only.joint,
                _ => NONE,
            },
            ..RestCluster::default()
        }
    };
    let mut table = Vec::with_capacity(data.bvh.nodes.len());
    // Children come before their parents.
    for node in &data.bvh.nodes {
        table.push(match &node.cluster {
            Some(cluster) => describe(node, cluster),
            None => around(&table[node.children.clone()]),
        });
    }
    Some(table)
}

/// Whether a cluster has dressed skin, and whether it has cloth.
fn layers_in(parts: &Parts, outfits: &Outfits, cluster: &Cluster) -> u64 {
    let triangles = cluster.triangles.iter().filter_map(|one| one.source);
    triangles.fold(0, |bits, triangle| {
        let is_skin = outfits.dress_of(triangle) == Dress::Covered;
        let is_cloth = outfits.is_cloth(parts.faces.mesh_material_of(triangle));
        bits | (u64::from(is_skin) * SKIN) | (u64::from(is_cloth) * CLOTH)
    })
}

/// A model's table for only the poses that `bends` has seen. A cluster that slips little in them counts as rigid.
pub(super) fn stiffened(
    table: &[RestCluster],
    data: &ModelData,
    bends: &Bends,
    near: f32,
) -> Vec<RestCluster> {
    let mut table = table.to_vec();
    for (index, node) in data.bvh.nodes.iter().enumerate() {
        let Some(cluster) = &node.cluster else {
            table[index] = around(&table[node.children.clone()]);
            continue;
        };
        let joint = node.joint_boxes[0].joint;
        let holds = |&joint: &u32| bends.keeps_within(SLIP_SHARE * near, cluster, joint);
        if let Some(joint) = [bends.first_sibling(joint), joint].into_iter().find(holds)
            && !is_morphed(data, cluster)
        {
            table[index].rigid_joint = joint;
        }
    }
    table
}

/// The record of a node with these children.
fn around(children: &[RestCluster]) -> RestCluster {
    let centre = Vec3::from(Aabb::around(children.iter().map(|child| child.centre)).centre());
    let reaches = (children.iter()).map(|child| centre.distance(child.centre) + child.radius);
    let union = |bits_of: fn(&RestCluster) -> [u32; 2]| {
        [0, 1].map(|word| (children.iter()).fold(0, |bits, child| bits | bits_of(child)[word]))
    };
    let joints = children.iter().map(|child| child.rigid_joint);
    let shared_joint = joints.reduce(|one, next| if one == next { one } else { NONE });
    RestCluster {
        centre,
        radius: reaches.fold(0.0, f32::max),
        parts: union(|child| child.parts),
        non_neighbours: union(|child| child.non_neighbours),
        rigid_joint: shared_joint.unwrap_or(NONE),
        ..RestCluster::default()
    }
}

/// A sphere that holds a corner of each of a cluster's triangles at rest.
fn bounding_sphere(rest: &[Vec3], cluster: &Cluster) -> (Vec3, f32) {
    let own = cluster.triangles.iter().filter(|one| one.source.is_some());
    let place = |corner: u8| rest[cluster.vertices[usize::from(corner)] as usize];
    let triangles = own.map(|triangle| triangle.corners.map(place));
    let middles = triangles.clone().map(|[a, b, c]| (a + b + c) / 3.0);
    let centre = Vec3::from(Aabb::around(middles).centre());
    let nearest = |corners: [Vec3; 3]| {
        Vec3::from(corners.map(|corner| corner.distance(centre))).min_element()
    };
    (centre, triangles.map(nearest).fold(0.0, f32::max))
}

fn is_morphed(data: &ModelData, cluster: &Cluster) -> bool {
    (cluster.vertices.iter()).any(|&vertex| !data.surface.morphs_of(vertex as usize).is_empty())
}

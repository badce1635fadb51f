//! Tells the GPU which pairs of clusters can hold nothing but creases, so that it need not test them.
//!
//! Each cluster gets a bounding sphere in the rest pose, a bit mask of its parts, and one of the parts
//! that are not their neighbours. It only saves work: whatever it lets through, the filter judges triangle by triangle.

use std::collections::BTreeSet;

use glam::Vec3;

use super::parts::Parts;
use crate::detect::resources::constants::NONE;
use crate::detect::resources::records::RestCluster;
use crate::model::ModelData;
use crate::model::aabb::Aabb;
use crate::model::bvh::BvhNode;
use crate::model::cluster::Cluster;

/// Each pair of parts is looked at, so a model with more goes without.
const MOST_PARTS: usize = 1_024;

/// A record for each node of a model's BVH, unless nothing is excused. `near` is in the model's units.
pub fn crease_table<'a>(parts: &'a Parts, near: f32) -> Option<Vec<RestCluster>> {
    let data = &*parts.model.data;
    let part_of = |joint: u32| parts.part_of(data.surface.joints[joint as usize].node);
    let own_parts = |node| joints_of(node).map(part_of);
    let all = BTreeSet::from_iter(data.bvh.nodes.iter().flat_map(own_parts));
    let all = Vec::from_iter(all);
    if !near.is_normal() || all.len() > MOST_PARTS {
        return None;
    }
    // Where there are more parts than bits, some share one, and less is excused.
    let bit = |index: usize| 1_u64 << (index * u64::BITS as usize / all.len());
    let rigid = data.surface.meshes.iter().filter(|mesh| !mesh.is_skinned);
    let props = BTreeSet::from_iter(rigid.map(|mesh| mesh.node));
    // The hint about alternative props needs their crossings, creases or not.
    let are_alternatives = |one: usize, other: usize| {
        let parents = &data.skeleton.parents;
        one != other
            && props.contains(&one)
            && props.contains(&other)
            && parents[one] == parents[other]
    };
    let non_neighbours = Vec::from_iter(all.iter().map(|&part| {
        let non_neighbours = all.iter().enumerate().filter(|&(_, &other)| {
            let both = [part.min(other), part.max(other)];
            !parts.are_neighbours(both)
                || parts.fork_between(both).is_some()
                || are_alternatives(part, other)
        });
        non_neighbours.fold(0, |bits, (index, _)| bits | bit(index))
    }));

    let words = |bits: u64| [bits as u32, (bits >> 32) as u32];
    let describe = |node: &'a BvhNode| {
        // Only clusters are ever looked up.
        let Some(cluster) = &node.cluster else {
            return RestCluster::default();
        };
        let indices = own_parts(node).map(|part| all.partition_point(|&other| other < part));
        let (centre, radius) = bounding_sphere(&parts.rest, cluster);
        // Far from the model's origin, the centre is itself rounded.
        let rounding = 4.0 * f32::EPSILON * centre.length();
        RestCluster {
            centre: centre / near,
            radius: (radius + rounding) / near,
            parts: words(indices.clone().fold(0, |bits, index| bits | bit(index))),
            non_neighbours: words(indices.fold(0, |bits, index| bits | non_neighbours[index])),
            rigid_joint: match &node.joint_boxes[..] {
                [only] if !is_morphed(data, cluster) => only.joint,
                _ => NONE,
            },
            ..RestCluster::default()
        }
    };
    Some(data.bvh.nodes.iter().map(describe).collect())
}

fn joints_of(node: &BvhNode) -> impl Iterator<Item = u32> + Clone {
    node.joint_boxes.iter().map(|joint_box| joint_box.joint)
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

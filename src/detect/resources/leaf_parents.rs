//! Lists a model's leaf parents, each with the bones that its clusters may give to a contact.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::constants::{NO_RANK, RANKED_BONES};
use super::records::LeafParent;
use super::rows::{Row, append};
use crate::model::ModelData;
use crate::model::bvh::BvhNode;

/// Appends a record for each of the BVH's leaf parents.
pub(super) fn pack(model: &ModelData, rows: &mut Vec<Row>) {
    let (nodes, ranks) = (&model.bvh.nodes, rank_bones(model));
    let rank_of = |joint: u32| ranks.get(&bone_of(model, joint)).copied();
    for &index in &model.bvh.leaf_parents {
        let node = &nodes[index];
        let own = own_joint(node).and_then(rank_of);
        let children = match node.cluster {
            Some(_) => std::slice::from_ref(node),
            None => &nodes[node.children.clone()],
        };
        let mut record = LeafParent {
            node: index as u32,
            own: [own.unwrap_or(NO_RANK as u8), 0, 0, 0],
            ..LeafParent::default()
        };
        let clusters = children.iter().flat_map(|child| &child.cluster);
        for (cluster, place) in clusters.zip(0..) {
            for rank in cluster.rivals.iter().map(|&joint| rank_of(joint)) {
                let mut entries = record.rivals.iter_mut();
                let entry =
                    entries.find(|[listed, children]| Some(*listed) == rank || *children == 0);
                match entry.zip(rank) {
                    Some((entry, rank)) => *entry = [rank, entry[1] | 1 << place],
                    None => record.own[1] |= 1 << place,
                }
            }
        }
        append(rows, &[record]);
    }
}

/// Numbers the bones that have the most clusters, from 0.
fn rank_bones(model: &ModelData) -> BTreeMap<usize, u8> {
    let mut clusters = BTreeMap::<_, usize>::new();
    let leaves = model.bvh.nodes.iter().filter(|node| node.cluster.is_some());
    for joint in leaves.filter_map(own_joint) {
        *clusters.entry(bone_of(model, joint)).or_default() += 1;
    }
    let mut bones = Vec::from_iter(clusters);
    bones.sort_by_key(|&(_, clusters)| Reverse(clusters));
    let bones = bones.into_iter().map(|(bone, _)| bone);
    bones.zip(0..RANKED_BONES as u8).collect()
}

fn own_joint(node: &BvhNode) -> Option<u32> {
    Some(node.joint_boxes.first()?.joint)
}

fn bone_of(model: &ModelData, joint: u32) -> usize {
    model.surface.joints[joint as usize].node
}

//! Finds the bones that are not parented as they are in a body: feet and hands that IK drove from
//! the root, or a spine beside the hips. Turning the bones above them would leave them behind, so
//! each gets a parent constraint to the bone that it belongs to.

use glam::Affine3A;

use super::anatomy::{Bones, bones_above, node_above, node_that_holds};
use crate::model::constraint::lineage;
use crate::model::skeleton::Skeleton;

/// `node` keeps its offset from the node `target`, which is not its ancestor.
#[derive(Clone, Copy)]
pub(super) struct ParentConstraint {
    pub node: usize,
    pub target: usize,
}

/// The node that takes the root motion: a parent within `reach` of them that also holds the legs or
/// the spine, as a centre-of-gravity bone does, or else the hips.
pub(super) fn find_pelvis(
    skeleton: &Skeleton,
    bones: &Bones,
    globals: &[Affine3A],
    reach: f32,
) -> usize {
    let (parents, hips) = (&skeleton.parents, bones["hips"]);
    let is_near = |&node: &usize| {
        parents[node].is_some()
            && globals[node]
                .translation
                .distance(globals[hips].translation)
                < reach
    };
    let near = Vec::from_iter(lineage(parents, hips).take_while(is_near));
    let mut heights = vec![None; parents.len()];
    for (height, &node) in near.iter().enumerate() {
        heights[node] = Some(height);
    }
    let trunk = (bones.iter()).filter(|(bone, _)| node_above(bone, bones) == Some(hips));
    let forks = trunk.filter_map(|(_, &node)| lineage(parents, node).find_map(|up| heights[up]));
    forks.max().map_or(hips, |height| near[height])
}

/// From the trunk outward.
pub(super) fn find_constraints(
    skeleton: &Skeleton,
    bones: &Bones,
    pelvis: usize,
) -> Vec<ParentConstraint> {
    let holds = |above, node| lineage(&skeleton.parents, node).any(|up| up == above);
    let mut outward = Vec::from_iter(bones);
    outward.sort_by_cached_key(|(bone, _)| bones_above(bone).count());
    let mut constraints = Vec::new();
    for (bone, &node) in outward {
        let (Some(holder), Some(target)) = (node_that_holds(bone, bones), node_above(bone, bones))
        else {
            continue;
        };
        let holder = if holder == bones["hips"] {
            pelvis
        } else {
            holder
        };
        if !holds(holder, node) && !holds(node, target) {
            let top = top_of_limb(skeleton, bones, bone);
            constraints.extend((top != node).then_some(ParentConstraint { node: top, target }));
            constraints.push(ParentConstraint { node, target });
        }
    }
    constraints
}

/// The highest node that holds this bone and no other part of the body. It may be a bone that no map knows.
fn top_of_limb(skeleton: &Skeleton, bones: &Bones, bone: &str) -> usize {
    let mut holds_others = vec![false; skeleton.parents.len()];
    for (other, &node) in bones {
        if other != bone && !bones_above(other).any(|above| above == bone) {
            lineage(&skeleton.parents, node).for_each(|up| holds_others[up] = true);
        }
    }
    let upward = lineage(&skeleton.parents, bones[bone]);
    (upward.take_while(|&up| !holds_others[up]).last()).unwrap_or(bones[bone])
}

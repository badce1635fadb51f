//! The candidate pairs, from a tree that lasts from frame to frame, as in Rapier's broad phase.

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::{Bvh, BvhWorkspace};

use crate::protocol::{Cast, Pose};

#[derive(Default)]
pub struct BroadPhase {
    tree: Bvh,
    workspace: BvhWorkspace,
}

impl BroadPhase {
    /// The actors whose boxes overlap and whose layers meet, sorted so that pairs that share an
    /// actor follow each other through the cache.
    pub fn pairs(&mut self, cast: &Cast, poses: &[Pose]) -> Vec<(usize, usize)> {
        let actors = &cast.actors;
        for (index, pose) in (0..).zip(poses) {
            match pose.bounds {
                Some([min, max]) => {
                    let bounds = Aabb::new(min.into(), max.into()).loosened(cast.margin / 2.0);
                    self.tree.insert_or_update_partially(bounds, index, 0.0);
                }
                None => self.tree.remove(index),
            }
        }
        self.tree.optimize_incremental(&mut self.workspace);
        self.tree.refit(&mut self.workspace);

        let mut pairs = Vec::new();
        let mut keep = |one: u32, other: u32| {
            let (a, b) = (one.min(other) as usize, one.max(other) as usize);
            if actors[a].mask & actors[b].layers != 0 && actors[b].mask & actors[a].layers != 0 {
                pairs.push((a, b));
            }
        };
        (self.tree).traverse_bvtt_single_tree::<false>(&mut self.workspace, &mut keep);
        pairs.retain(|pair| !cast.spared.contains(pair));
        pairs.sort_unstable();
        pairs
    }
}

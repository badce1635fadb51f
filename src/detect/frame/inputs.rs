//! Who is in a frame: what every pass is written from.

use super::batches::{Batch, Batches};
use super::budget::Budget;
use super::roles::{Role, Roles};
use super::settings::Settings;
use crate::model::bvh::Bvh;
use crate::plan::frame::FramePlan;

/// A batch with no more tasks than this, and no more nodes in its members, costs a GPU its barriers and little else.
const FEW_TASKS: usize = 8;
const FEW_NODES: usize = 8_192;
/// Its one step starts from each leaf parent of one actor with each low top-level node of the other.
const FEW_STARTS: usize = 32_768;

#[derive(Clone, Copy)]
pub(crate) struct FrameInputs<'a> {
    pub plan: &'a FramePlan<'a>,
    pub roles: &'a Roles,
    pub batches: &'a Batches,
    pub settings: &'a Settings,
    pub budget: Budget,
    /// It goes into a host's command buffer, whose shaders may read the verdicts.
    pub is_for_host: bool,
}

impl<'a> FrameInputs<'a> {
    /// A small batch gives all its nodes their boxes at once, and descends in one step. That is more work, in fewer waves.
    pub(crate) fn is_small(self, batch: &Batch) -> bool {
        let bvhs = self.members(batch).map(|(_, bvh, _)| bvh);
        let most = |count_of: fn(&Bvh) -> usize| bvhs.clone().map(count_of).fold(0, usize::max);
        let starts = || most(|bvh| bvh.leaf_parents.len()) * most(|bvh| bvh.levels[1].len());
        batch.tasks.len() <= FEW_TASKS
            && bvhs.clone().map(|bvh| bvh.nodes.len()).sum::<usize>() <= FEW_NODES
            && batch.tasks.len() * starts() <= FEW_STARTS
    }

    /// Each member of a batch, with its BVH and its role.
    pub(crate) fn members(
        self,
        batch: &Batch,
    ) -> impl Iterator<Item = (usize, &'a Bvh, &'a Role)> + Clone + use<'a> {
        batch.members.clone().map(move |member| {
            let actor = self.batches.members[member].actor;
            (
                member,
                self.plan.actors[actor].bvh(),
                &self.roles.each[actor],
            )
        })
    }
}

//! Who is in a frame: what every pass is written from.

use super::batches::{Batch, Batches};
use super::budget::Budget;
use super::roles::{Role, Roles};
use super::settings::Settings;
use crate::model::bvh::Bvh;
use crate::plan::frame::FramePlan;

#[derive(Clone, Copy)]
pub(crate) struct FrameInputs<'a> {
    pub plan: &'a FramePlan<'a>,
    pub roles: &'a Roles,
    pub batches: &'a Batches,
    pub settings: &'a Settings,
    pub budget: Budget,
}

impl<'a> FrameInputs<'a> {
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

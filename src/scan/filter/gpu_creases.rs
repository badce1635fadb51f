//! Which crease tables a filter gives the GPU: those for any pose, or tighter ones for poses that are known beforehand.

use std::collections::BTreeMap;
use std::ops::Range;

use super::CrossingFilter;
use super::bends::Bends;
use super::crease_tables::{crease_table, stiffened};
use crate::detect::frame::settings::CreaseTables;
use crate::error::Result;
use crate::scene::Spawned;
use crate::{Actors, World};

/// The frames of a stretch are posed beforehand, with no progress to show. So it has about this many poses of actors.
const POSES_IN_STRETCH: usize = 16_384;
/// The GPU runs dry between two stretches, and a long one has seen every joint at its worst.
const STRETCH_FRAMES: [usize; 2] = [16, 256];

impl CrossingFilter {
    /// What the GPU can skip of the creases, in any pose.
    pub(super) fn crease_tables(&self) -> &CreaseTables {
        let table = |(serial, (actor, near))| {
            let table = crease_table(self.parts(actor), self.unasked_outfits(actor), near)?;
            Some((serial, table.into()))
        };
        (self.crease_tables)
            .get_or_init(|| self.least_reaches().into_iter().filter_map(table).collect())
    }

    /// How many frames to give [`configure_for_poses`](Self::configure_for_poses) at a time.
    pub(super) fn stretch_of_frames(&self) -> u32 {
        if !self.tests_within_actors || self.crease_tables().is_empty() {
            return u32::MAX;
        }
        let [least, most] = STRETCH_FRAMES;
        (POSES_IN_STRETCH / self.actors.len().max(1)).clamp(least, most) as u32
    }

    /// Has a world that is [configured](Self::configure) skip more creases. Its settings then suit these poses alone.
    pub(super) fn configure_for_poses(
        &self,
        world: &mut World,
        spawned: &Spawned,
        frames: Range<u32>,
        pose: impl Fn(&mut Actors, u32) -> Result<()>,
    ) -> Result<()> {
        if world.settings().for_scan.crease_tables.is_empty() {
            return Ok(());
        }
        let models = self.least_reaches();
        let new_bends = |(&serial, &(actor, _))| (serial, Bends::new(&self.parts(actor).model));
        let mut bends = BTreeMap::from_iter(models.iter().map(new_bends));
        let mut actors = world.duplicate();
        for frame in frames {
            pose(&mut actors, frame)?;
            for &id in &spawned.ids {
                let actor = actors.placed(id)?;
                actor.update_pose()?;
                if let Some(bends) = bends.get_mut(&actor.model.data.serial) {
                    bends.add(&actor.posed_joints.palette);
                }
            }
        }
        let tables = self.crease_tables().iter().map(|(serial, table)| {
            let (actor, near) = models[serial];
            (
                *serial,
                stiffened(table, &self.parts(actor).model.data, &bends[serial], near).into(),
            )
        });
        world.settings_mut().for_scan.crease_tables = tables.collect();
        Ok(())
    }

    /// Each model by its serial, with one of its actors and the reach of its creases. Actors of one model share a table, so it
    /// must suit the one of them that is excused least.
    fn least_reaches(&self) -> BTreeMap<u64, (usize, f32)> {
        let mut by_model = BTreeMap::new();
        for actor in 0..self.actors.len() {
            let (parts, near) = (self.parts(actor), self.reach_on(actor, true));
            let (_, least) = (by_model.entry(parts.model.data.serial)).or_insert((actor, near));
            *least = near.min(*least);
        }
        by_model
    }
}

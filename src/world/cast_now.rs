//! Probes that are answered at once, between the frames of a game.

use std::time::Instant;

use super::kept_poses::MOST_TRIES;
use super::{World, has_not_run, plan_frame};
use crate::error::{Error, Result};
use crate::plan::actor::pose_all::pose_all;
use crate::plan::actor::registry::Actors;
use crate::plan::probe::Probe;
use crate::report::{ActorId, Report};

impl World {
    /// Casts probes that [spare](Actors::cast_sparing) some actors, and blocks for their answers. It is for
    /// tools and servers, and works while frames are in flight.
    ///
    /// The report has these probes and nothing else, and takes a frame's number. The frames in flight run
    /// first, and [`poll`](Self::poll) gives them as it would have. Probes that were [cast](Actors::cast) go on waiting.
    pub fn cast_now(&mut self, probes: &[Probe], spared: &[ActorId]) -> Result<Report> {
        let mut alone = self.stand_ins_for(probes, spared)?;
        while let Some(frame) = self.submitted.front().map(|one| one.ticket.frame()) {
            let report = self.wait_and_read(frame)?;
            self.read_early.push_back((report, Instant::now()));
        }
        let mut report = self.test_alone(&mut alone)?;
        for _ in 1..MOST_TRIES {
            if !report.has_overflowed() {
                break;
            }
            report = self.test_alone(&mut alone)?;
        }
        Ok(report)
    }

    /// No actors, but these probes with the poses that they come near.
    fn stand_ins_for(&mut self, probes: &[Probe], spared: &[ActorId]) -> Result<Actors> {
        let (mut alone, actors) = (self.actors.without_actors(), &mut self.actors);
        pose_all(actors)?;
        let waiting = std::mem::take(&mut actors.one_off);
        let cast = actors.cast_sparing(probes, spared);
        actors.pin_queries();
        alone.one_off = std::mem::replace(&mut actors.one_off, waiting);
        alone.serial = actors.serial;
        cast.map(|_| alone)
    }

    /// A plan leaves the probes where they are, so they can be tried again.
    fn test_alone(&mut self, alone: &mut Actors) -> Result<Report> {
        let plan = plan_frame(alone, &self.settings)?;
        let frame = self.submit_with(Some(plan), |_, _| ())?;
        self.wait_and_read(
            frame.ok_or_else(|| Error::Vulkan("an empty ring refused a frame".into()))?,
        )
    }

    /// The frame must be the oldest in flight.
    fn wait_and_read(&mut self, frame: u64) -> Result<Report> {
        self.wait(frame)?;
        self.poll_without_events()?.ok_or_else(has_not_run)
    }
}

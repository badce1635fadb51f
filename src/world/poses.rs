//! Tests many poses of the same actors, several to a submission. `plan/poses` says how they share one.

use super::World;
use super::kept_poses::KeptPoses;
use super::playback::{Pace, Playback};
use crate::error::{Error, Result};
use crate::plan::actor::registry::Actors;
use crate::plan::poses::work::{FRAME_WORK, SOFTWARE_FRAME_WORK};
use crate::report::Report;

impl World {
    /// Tests `count` poses of the actors, and blocks until `receive` has had the report of each. It is for tools.
    ///
    /// It does what a loop of `pose` and [`test`](Self::test) would, but many poses share a submission. Each
    /// closure is called once for each index, in order, and `pose` runs ahead of `receive`. `pose` may change
    /// anything, and cast probes. The actors are left in the last pose.
    ///
    /// The poses of a submission have one [`frame`](Report::frame) and one [`latency`](Report::latency), and the
    /// first has all the [`stages`](Report::stages). Which crossing is the contact of a pair of bones may differ
    /// from a test of one pose, and so may a depth within its tolerance, and its point.
    ///
    /// ```
    /// use occlide::{Config, Error, Model, World};
    ///
    /// let mut world = World::new(Config::default())?;
    /// let knight = world.add_model(&Model::load("assets/knight.glb")?);
    /// let (hero, rival) = (world.spawn(knight)?, world.spawn(knight)?);
    /// world.set_position(rival, [0.0, 0.0, 1.2])?;
    ///
    /// let mut hits = Vec::new();
    /// world.test_poses(
    ///     100,
    ///     |actors, index| actors.play(hero, "Attack", index as f64 / 90.0),
    ///     |index, report| {
    ///         hits.extend(report.collisions().map(|_| index));
    ///         Ok(())
    ///     },
    /// )?;
    /// assert!(!hits.is_empty());
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// The first error of either closure or of a pose, or if a frame has been submitted and not yet polled.
    /// The actors, their probes and the collisions that are going on are then as they were before the call.
    pub fn test_poses<E: From<Error>>(
        &mut self,
        count: usize,
        pose: impl FnMut(&mut Actors, usize) -> Result<(), E>,
        receive: impl FnMut(usize, Report) -> Result<(), E>,
    ) -> Result<(), E> {
        let before = (self.actors.duplicate(), self.detector.collisions().clone());
        let frame_work = match self.timeline.semaphore.gpu().is_software {
            true => SOFTWARE_FRAME_WORK,
            false => FRAME_WORK,
        };
        let kept = Some(KeptPoses::new(0, frame_work));
        let playback = &mut Closures { pose, receive };
        (self.run_keeping(kept, 0..count as u64, Pace::default(), playback))
            .inspect_err(|_| (self.actors, *self.detector.collisions()) = before)
    }
}

struct Closures<Pose, Receive> {
    pose: Pose,
    receive: Receive,
}

impl<E: From<Error>, Pose, Receive> Playback for Closures<Pose, Receive>
where
    Pose: FnMut(&mut Actors, usize) -> Result<(), E>,
    Receive: FnMut(usize, Report) -> Result<(), E>,
{
    type Error = E;

    fn pose(&mut self, actors: &mut Actors, step: u64) -> Result<(), E> {
        (self.pose)(actors, step as usize)
    }

    fn receive(&mut self, step: u64, report: Report) -> Result<(), E> {
        (self.receive)(step as usize, report)
    }
}

//! The submit-and-poll loop of a tool: many frames through the ring, with their reports in order.

use std::collections::VecDeque;
use std::ops::Range;
use std::thread;
use std::time::{Duration, Instant};

use super::kept_poses::KeptPoses;
use super::{World, plan_frame};
use crate::error::{Error, Result};
use crate::plan::actor::registry::Actors;
use crate::plan::poses::kept::KeptPose;
use crate::report::Report;

/// The steps of an animation, for [`World::run`] to test.
pub trait Playback {
    /// What ends the run early.
    type Error: From<Error>;

    /// Poses the actors and casts the probes of a step.
    fn pose(&mut self, actors: &mut Actors, step: u64) -> Result<(), Self::Error>;

    /// Takes a step's report. Each step gets one, in order.
    fn receive(&mut self, step: u64, report: Report) -> Result<(), Self::Error>;

    /// For a profiler: what the CPU has done from `start` until now.
    fn note(&mut self, activity: Activity<'_>, start: Instant) {
        let _ = (activity, start);
    }
}

/// What [`World::run`] spends the CPU's time on.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Activity<'a> {
    /// Calling [`Playback::pose`].
    Pose,
    /// Recording and submitting the frame of this number.
    Submit(u64),
    /// Waiting for the GPU.
    Wait,
    /// Reading a report.
    Read(&'a Report),
    /// One turn of the loop, which submits one frame. It spans the others.
    Turn,
}

/// How the frames of [`World::run`] follow each other. By default the ring is kept full.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Pace {
    /// Whether each frame waits for its own report.
    pub blocking: bool,
    /// The least time from the start of one frame to that of the next.
    pub interval: Duration,
    /// Whether a step that filled a GPU list is tested again, as by [`World::test`]. It is not posed
    /// again: each step's actors are kept until it has its answer.
    pub retests: bool,
}

impl World {
    /// Tests each of some steps, and blocks until the last has been answered. It is for tools.
    ///
    /// The CPU poses and reads while the GPU tests. The ring is left empty, after an error too.
    ///
    /// # Errors
    /// Among others, if a frame has been submitted and not yet polled.
    pub fn run<P: Playback>(
        &mut self,
        steps: Range<u64>,
        pace: Pace,
        playback: &mut P,
    ) -> Result<(), P::Error> {
        let kept = pace.retests.then(|| KeptPoses::new(steps.start, 0));
        self.run_keeping(kept, steps, pace, playback)
    }

    /// With `kept`, the steps go to the GPU by way of that.
    pub(super) fn run_keeping<P: Playback>(
        &mut self,
        kept: Option<KeptPoses>,
        steps: Range<u64>,
        pace: Pace,
        playback: &mut P,
    ) -> Result<(), P::Error> {
        self.require_empty_ring()?;
        let mut run = PlaybackLoop {
            world: self,
            playback,
            pace,
            steps,
            kept,
            in_flight: VecDeque::new(),
        };
        run.finish().inspect_err(|_| {
            run.world.actors.clear_probes();
            // The first error is the one to tell.
            let _ = run.abandon_frames();
        })
    }
}

struct PlaybackLoop<'a, P> {
    world: &'a mut World,
    playback: &'a mut P,
    pace: Pace,
    /// Those that have yet to be posed.
    steps: Range<u64>,
    kept: Option<KeptPoses>,
    /// Each frame's number and its steps, oldest first.
    in_flight: VecDeque<(u64, Vec<u64>)>,
}

impl<P: Playback> PlaybackLoop<'_, P> {
    fn finish(&mut self) -> Result<(), P::Error> {
        let ring = self.world.idle_buffers.len();
        while self.has_more() {
            let start = Instant::now();
            self.collect(ring - 1)?;
            self.submit_next()?;
            if self.pace.blocking {
                self.collect(0)?;
            }
            self.playback.note(Activity::Turn, start);
            thread::sleep(self.pace.interval.saturating_sub(start.elapsed()));
            if !self.has_more() {
                // A retest may yet put steps back.
                self.collect(0)?;
            }
        }
        Ok(())
    }

    fn has_more(&self) -> bool {
        !self.steps.is_empty() || self.kept.as_ref().is_some_and(KeptPoses::is_waiting)
    }

    fn submit_next(&mut self) -> Result<(), P::Error> {
        let (world, mut posed) = (&mut *self.world, Vec::new());
        while (self.kept.as_ref()).map_or(posed.is_empty(), KeptPoses::wants_more)
            && let Some(step) = self.steps.next()
        {
            let posing = Instant::now();
            self.playback.pose(world, step)?;
            self.playback.note(Activity::Pose, posing);
            match &mut self.kept {
                Some(kept) => {
                    let plan = plan_frame(&mut world.actors, &world.settings)?;
                    kept.push(KeptPose::new(plan), &world.settings);
                    world.actors.clear_probes();
                }
                None => posed.push(step),
            }
        }
        let recording = Instant::now();
        let (frame, steps) = match &mut self.kept {
            Some(kept) => kept.submit_next(|plan| world.submit_with(Some(plan), |_, _| ()))?,
            None => (world.submit()?, posed),
        };
        let frame =
            frame.ok_or_else(|| Error::Vulkan("a ring with room refused a frame".into()))?;
        self.in_flight.push_back((frame, steps));
        self.playback.note(Activity::Submit(frame), recording);
        Ok(())
    }

    /// Hands on the reports that are ready, and waits while more than `most` frames are in flight.
    fn collect(&mut self, most: usize) -> Result<(), P::Error> {
        // Which steps share a frame must not depend on how soon the GPU was done.
        let reads_early = !self.kept.as_ref().is_some_and(KeptPoses::shares_frames);
        while let Some(&(frame, _)) = self.in_flight.front() {
            let (start, is_due) = (Instant::now(), self.in_flight.len() > most);
            if !is_due && !reads_early {
                break;
            }
            if let Some(report) = self.world.poll_without_events()? {
                self.hand_on(report, start)?;
            } else if is_due {
                self.world.wait(frame)?;
                self.playback.note(Activity::Wait, start);
            } else {
                break;
            }
        }
        Ok(())
    }

    /// Takes the report of the oldest frame, which has been read since `start`.
    fn hand_on(&mut self, report: Report, mut start: Instant) -> Result<(), P::Error> {
        let (_, steps) = self.in_flight.pop_front().unwrap_or_default();
        let answered = match &mut self.kept {
            Some(kept) => kept.answer(&steps, report),
            None => Vec::from_iter(steps.into_iter().zip([report])),
        };
        for (step, mut report) in answered {
            self.world.detector.collisions().update(&mut report);
            self.playback.note(Activity::Read(&report), start);
            self.playback.receive(step, report)?;
            start = Instant::now();
        }
        Ok(())
    }

    fn abandon_frames(&mut self) -> Result<()> {
        while let Some((frame, _)) = self.in_flight.pop_front() {
            self.world.wait(frame)?;
            self.world.poll_without_events()?;
        }
        Ok(())
    }
}

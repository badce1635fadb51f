//! The submit-and-poll loop of a tool: many frames through the ring, with their reports in order.

use std::collections::VecDeque;
use std::ops::Range;
use std::thread;
use std::time::{Duration, Instant};

use super::World;
use crate::error::{Error, Result};
use crate::plan::actor::registry::Actors;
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
    /// Whether a step that filled a GPU list is tested again, as by [`World::test`]. The steps in
    /// flight behind it are then posed again too, and the events of those first tries are lost.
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
        self.require_empty_ring()?;
        let mut run = PlaybackLoop {
            world: self,
            playback,
            pace,
            steps,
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
    /// Those that have yet to be submitted.
    steps: Range<u64>,
    /// Each frame's number and its step, oldest first.
    in_flight: VecDeque<(u64, u64)>,
}

impl<P: Playback> PlaybackLoop<'_, P> {
    fn finish(&mut self) -> Result<(), P::Error> {
        let ring = self.world.idle_buffers.len();
        while !self.steps.is_empty() {
            let start = Instant::now();
            self.collect(ring - 1)?;
            self.submit_next()?;
            if self.pace.blocking {
                self.collect(0)?;
            }
            self.playback.note(Activity::Turn, start);
            thread::sleep(self.pace.interval.saturating_sub(start.elapsed()));
            if self.steps.is_empty() {
                // A retest may yet put steps back.
                self.collect(0)?;
            }
        }
        Ok(())
    }

    fn submit_next(&mut self) -> Result<(), P::Error> {
        let Some(step) = self.steps.next() else {
            return Ok(());
        };
        let posing = Instant::now();
        self.playback.pose(self.world, step)?;
        self.playback.note(Activity::Pose, posing);
        let recording = Instant::now();
        let frame = (self.world.submit()?)
            .ok_or_else(|| Error::Vulkan("a ring with room refused a frame".into()))?;
        self.in_flight.push_back((frame, step));
        self.playback.note(Activity::Submit(frame), recording);
        Ok(())
    }

    /// Hands on every report that is ready, and waits while more than `most` frames are in flight.
    fn collect(&mut self, most: usize) -> Result<(), P::Error> {
        while let Some(&(frame, step)) = self.in_flight.front() {
            let start = Instant::now();
            if let Some(mut report) = self.world.poll()? {
                self.in_flight.pop_front();
                self.playback.note(Activity::Read(&report), start);
                if self.pace.retests && !report.is_complete() {
                    report = self.retest(step)?;
                }
                self.playback.receive(step, report)?;
            } else if self.in_flight.len() > most {
                self.world.wait(frame)?;
                self.playback.note(Activity::Wait, start);
            } else {
                break;
            }
        }
        Ok(())
    }

    fn retest(&mut self, step: u64) -> Result<Report, P::Error> {
        log::info!("frame {step} overflowed the GPU's lists, and is tested again");
        // The frames behind this one had the same short list.
        self.abandon_frames()?;
        self.steps.start = step + 1;
        self.playback.pose(self.world, step)?;
        Ok(self.world.test()?)
    }

    fn abandon_frames(&mut self) -> Result<()> {
        while let Some((frame, _)) = self.in_flight.pop_front() {
            self.world.wait(frame)?;
            self.world.poll()?;
        }
        Ok(())
    }
}

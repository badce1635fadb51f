//! Plays a scene frame by frame, as a game would, and notes where the time goes.

use std::time::{Duration, Instant};

use anyhow::Result;
use occlide::scene::{Scene, Spawned};
use occlide::{Activity, Actors, Pace, Playback, Report, World};

use crate::capture::RenderDoc;
use crate::stage_times::StageMeans;
use crate::trace::Trace;

const FRAME_SECONDS: f64 = 1.0 / 60.0;
const WARM_UP_FRAMES: u64 = 10;

/// A value for each frame of a run. Times are in milliseconds.
#[derive(Default)]
pub struct Samples {
    /// How long the frame kept the CPU, waits included.
    pub frame_ms: Vec<f64>,
    /// How much of that was spent waiting for the GPU.
    pub stall_ms: Vec<f64>,
    pub latency_frames: Vec<f64>,
    pub latency_ms: Vec<f64>,
    pub stages: StageMeans,
    pub incomplete_frames: usize,
    /// Frames in which the boxes of some pair overlapped. The others had next to nothing to do.
    pub frames_with_pairs: usize,
    /// The first frame with the most collisions, and then the most tested pairs.
    pub busiest_frame: u64,
    busiest: Option<(usize, usize)>,
}

impl Samples {
    fn add_report(&mut self, step: u64, report: &Report) {
        self.latency_frames.push(report.latency().frames as f64);
        self.latency_ms.push(milliseconds(report.latency().time));
        self.incomplete_frames += usize::from(!report.is_complete());
        self.frames_with_pairs += usize::from(!report.pairs().is_empty());
        self.stages.add_frame(report.stages());
        let work = Some((report.collisions().count(), report.pairs().len()));
        if work > self.busiest {
            (self.busiest, self.busiest_frame) = (work, step);
        }
    }
}

/// A spawned scene, to be played.
#[derive(Clone, Copy)]
pub struct Player<'a> {
    pub scene: &'a Scene,
    pub spawned: &'a Spawned,
    pub is_swept: bool,
}

impl Player<'_> {
    /// How many frames show all of the longest clip.
    pub fn whole_clip(self) -> f64 {
        (self.scene.duration() / FRAME_SECONDS - 1e-3).ceil()
    }

    /// Tests moments from all over the run, so that pipelines are compiled and lists have grown.
    pub fn warm_up(self, world: &mut World, frames: u64) -> Result<()> {
        for part in 0..WARM_UP_FRAMES {
            self.pose(world, part * frames / WARM_UP_FRAMES)?;
            world.test()?;
        }
        Ok(())
    }

    /// Plays some frames. As each starts, `step_of` says which step of the animation it shows.
    pub fn play(
        self,
        world: &mut World,
        frames: u64,
        pace: Pace,
        trace: &mut Trace,
        mut step_of: impl FnMut(u64) -> u64,
    ) -> Result<Samples> {
        let mut run = TimedRun {
            player: self,
            step_of: &mut step_of,
            samples: Samples::default(),
            stall: Duration::ZERO,
            trace,
        };
        world.run(0..frames, pace, &mut run)?;
        Ok(run.samples)
    }

    /// Starts a capture at step `first`, and plays one frame more than the ring holds, so that a result is read within it.
    pub fn capture(
        self,
        world: &mut World,
        first: u64,
        ring: usize,
        pace: Pace,
        renderdoc: &mut RenderDoc,
    ) -> Result<()> {
        let frames = ring as u64 + 1;
        // Capturing stalls the ring. After a run-up, the first frame's label has the latency from before that.
        let run_up = frames + WARM_UP_FRAMES;
        let step_of = |frame| {
            if frame == run_up {
                renderdoc.start();
            }
            first + frame % run_up
        };
        self.play(
            world,
            run_up + frames,
            pace,
            &mut Trace::new(None)?,
            step_of,
        )?;
        Ok(())
    }

    fn pose(self, actors: &mut Actors, step: u64) -> occlide::Result<()> {
        let seconds = step as f64 * FRAME_SECONDS;
        match self.is_swept {
            true => (self.scene).sweep(actors, self.spawned, seconds - FRAME_SECONDS, seconds)?,
            false => self.scene.set_time(actors, self.spawned, seconds)?,
        }
        self.scene.cast_probes(actors, self.spawned).map(drop)
    }
}

struct TimedRun<'a> {
    player: Player<'a>,
    step_of: &'a mut dyn FnMut(u64) -> u64,
    samples: Samples,
    /// How long this turn has waited for the GPU.
    stall: Duration,
    trace: &'a mut Trace,
}

impl Playback for TimedRun<'_> {
    type Error = occlide::Error;

    fn pose(&mut self, actors: &mut Actors, frame: u64) -> occlide::Result<()> {
        self.player.pose(actors, (self.step_of)(frame))
    }

    fn receive(&mut self, step: u64, report: Report) -> occlide::Result<()> {
        self.samples.add_report(step, &report);
        Ok(())
    }

    fn note(&mut self, activity: Activity, start: Instant) {
        match activity {
            Activity::Wait => self.stall += start.elapsed(),
            Activity::Turn => {
                self.samples.frame_ms.push(milliseconds(start.elapsed()));
                (self.samples.stall_ms).push(milliseconds(std::mem::take(&mut self.stall)));
            }
            _ => {}
        }
        self.trace.note(activity, start);
    }
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}

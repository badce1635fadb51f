//! Plays a scene frame by frame, as a game would, and notes where the time goes.

use std::time::{Duration, Instant};

use anyhow::Result;
use occlide::scene::{Scene, Spawned};
use occlide::{Activity, Actors, Playback, Report, World};

use crate::capture::RenderDoc;
use crate::files::OutputFile;
use crate::stage_times::StageMeans;
use crate::trace::Trace;

const FRAME_SECONDS: f64 = 1.0 / 60.0;
const WARM_UP_FRAMES: u64 = 10;

/// How frames follow each other.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    pub frames_in_flight: usize,
    /// Whether each frame waits for its own result.
    pub is_blocking: bool,
    /// Frames a second, or as many as there can be.
    pub rate: Option<f64>,
}

impl Pace {
    /// Whole frames, one after another.
    pub const SERIAL: Self = Self {
        frames_in_flight: 1,
        is_blocking: true,
        rate: None,
    };
}

impl From<Pace> for occlide::Pace {
    fn from(pace: Pace) -> Self {
        let mut own = Self::default();
        own.blocking = pace.is_blocking;
        own.interval = Duration::from_secs_f64(pace.rate.map_or(0.0, f64::recip));
        own
    }
}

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

    /// Plays this many steps of the animation.
    pub fn time(
        self,
        world: &mut World,
        frames: u64,
        pace: Pace,
        trace: Option<&mut Trace>,
    ) -> Result<Samples> {
        let mut run = TimedRun {
            player: self,
            samples: Samples::default(),
            stall: Duration::ZERO,
            trace,
        };
        world.run(0..frames, pace.into(), &mut run)?;
        Ok(run.samples)
    }

    /// Captures one frame more than the ring holds, from step `first`, so that a result is read within it.
    pub fn capture(
        self,
        world: &mut World,
        first: u64,
        pace: Pace,
        renderdoc: &mut RenderDoc,
        file: &OutputFile,
    ) -> Result<()> {
        let frames = pace.frames_in_flight as u64 + 1;
        let run_up = frames + WARM_UP_FRAMES;
        let mut run = CapturedRun {
            player: self,
            first,
            run_up,
            renderdoc,
        };
        world.run(0..run_up + frames, pace.into(), &mut run)?;
        renderdoc.finish_to(file)
    }

    fn pose(self, actors: &mut Actors, step: u64) -> occlide::Result<()> {
        let seconds = step as f64 * FRAME_SECONDS;
        match self.is_swept {
            true => (self.scene).sweep(actors, self.spawned, seconds - FRAME_SECONDS, seconds)?,
            false => self.scene.set_time(actors, self.spawned, seconds)?,
        }
        self.scene.cast_probes(actors).map(drop)
    }
}

struct TimedRun<'a, 'b> {
    player: Player<'a>,
    samples: Samples,
    /// How long this turn has waited for the GPU.
    stall: Duration,
    trace: Option<&'b mut Trace>,
}

impl Playback for TimedRun<'_, '_> {
    type Error = occlide::Error;

    fn pose(&mut self, actors: &mut Actors, step: u64) -> occlide::Result<()> {
        self.player.pose(actors, step)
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
        if let Some(trace) = &mut self.trace {
            trace.note(activity, start);
        }
    }
}

struct CapturedRun<'a, 'b> {
    player: Player<'a>,
    first: u64,
    /// Capturing stalls the ring. After this many steps of run-up, the first frame's label has the
    /// latency from before that.
    run_up: u64,
    renderdoc: &'b mut RenderDoc,
}

impl Playback for CapturedRun<'_, '_> {
    type Error = occlide::Error;

    fn pose(&mut self, actors: &mut Actors, step: u64) -> occlide::Result<()> {
        if step == self.run_up {
            self.renderdoc.start();
        }
        self.player.pose(actors, self.first + step % self.run_up)
    }

    fn receive(&mut self, _: u64, _: Report) -> occlide::Result<()> {
        Ok(())
    }
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}

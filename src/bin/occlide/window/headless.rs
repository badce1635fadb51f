//! What `occlide` does without a display: it plays the scene off screen, and takes one picture.

use std::collections::VecDeque;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use occlide::unstable::scene::Spawned;
use occlide::{Config, Event, World};

use super::Args;
use super::outputs::{Outputs, picture_file, save_png};
use super::workbench::Workbench;
use crate::render::{Shot, Studio};
use crate::terminal::{self, count};
use crate::trace::Trace;

const DEFAULT_PICTURE: &str = "occlide.png";
const PICTURE_SIZE: [u32; 2] = [1280, 720];
/// Without `--frames`, no more of the scene is played.
const MOST_SECONDS: f64 = 12.0;

pub fn run(mut bench: Workbench, args: &Args, config: &Config, outputs: Outputs) -> Result<()> {
    ensure!(
        args.record.is_none(),
        "--record needs a display; xvfb-run gives one"
    );
    let Outputs {
        screenshot,
        mut trace,
    } = outputs;
    let file = screenshot.map_or_else(|| picture_file(Path::new(DEFAULT_PICTURE)), Ok)?;
    let [width, height] = PICTURE_SIZE.map(f64::from);
    bench.orbit.set_aspect(width / height);
    bench.tool = None;
    bench.prepare(0)?;

    let mut world = World::new(config.clone())?;
    *world.settings_mut() = bench.settings.clone();
    let length = match bench.stage.is_playing {
        true => bench.stage.script().duration().min(MOST_SECONDS),
        false => 0.0,
    };
    let frames = args
        .frames
        .unwrap_or((length / args.frame_seconds()) as u64)
        .max(1);
    terminal::print(format!(
        "There is no display, so occlide plays {} off screen, with {} on {}.",
        count(frames as usize, "frame", "frames"),
        bench.settings.method,
        world.device_name(),
    ))?;
    let mut playback = Playback {
        spawned: bench.stage.script().scene.spawn(&mut world)?,
        world,
        in_flight: VecDeque::new(),
        trace: trace.as_mut(),
        first_collision: None,
    };
    let most_in_flight = if args.blocking {
        1
    } else {
        config.frames_in_flight
    };
    for frame in 0..frames {
        if frame > 0 {
            bench.stage.advance(args.frame_seconds());
        }
        playback.submit(&bench)?;
        playback.read(&bench, most_in_flight - 1)?;
    }
    playback.read(&bench, 0)?;
    match playback.first_collision {
        // The last frame is the picture only where the flags chose it.
        Some(seconds) if args.frames.is_none() => bench.stage.seconds = seconds,
        Some(_) => {}
        None => terminal::print("Nothing collided.")?,
    }

    // The picture's markers are those of its own moment.
    playback.submit(&bench)?;
    playback.world.wait(playback.in_flight[0].0)?;
    let report = playback.world.poll()?.context("a report is missing")?;
    (bench.touches).read(&report, bench.stage.cast(), &playback.spawned);
    drop(playback);
    trace.as_ref().map(Trace::save).transpose()?;
    bench.report = Some(report);
    bench.stage.pose()?;
    let mut actors = std::mem::take(&mut bench.stage.actors);
    let shot: Shot = bench.shot(1.0);
    let picture =
        Studio::new(config)?.picture(&mut actors, &bench.settings, &shot, PICTURE_SIZE)?;
    save_png(&picture, &file)?;
    let seconds = bench.stage.seconds;
    let path = file.path().display();
    terminal::print(format!("Wrote the frame at {seconds:.2} s to {path}."))
}

struct Playback<'a> {
    world: World,
    spawned: Spawned,
    /// Each frame's number and its time in the scene, oldest first.
    in_flight: VecDeque<(u64, f64)>,
    trace: Option<&'a mut Trace>,
    first_collision: Option<f64>,
}

impl Playback<'_> {
    fn submit(&mut self, bench: &Workbench) -> Result<()> {
        let start = Instant::now();
        let stage = &bench.stage;
        (stage.script()).pose(&mut self.world, &self.spawned, stage.seconds)?;
        let frame = self.world.submit()?.context("the ring is full")?;
        self.in_flight.push_back((frame, stage.seconds));
        if let Some(trace) = &mut self.trace {
            trace.submitted(frame, start);
        }
        Ok(())
    }

    /// Prints the events of the oldest frames, until no more than `most` are in flight.
    fn read(&mut self, bench: &Workbench, most: usize) -> Result<()> {
        while self.in_flight.len() > most
            && let Some((frame, seconds)) = self.in_flight.pop_front()
        {
            self.world.wait(frame)?;
            let start = Instant::now();
            let report = self.world.poll()?.context("a report is missing")?;
            if let Some(trace) = &mut self.trace {
                trace.received(&report, start);
            }
            for event in report.events() {
                if matches!(event, Event::Began { .. }) {
                    self.first_collision.get_or_insert(seconds);
                }
                if let Some(text) = bench.describe(event, &self.spawned) {
                    terminal::print(format!("{seconds:6.2} s  {text}"))?;
                }
            }
        }
        Ok(())
    }
}

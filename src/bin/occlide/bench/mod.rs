//! `occlide bench`: times the first scene with its clips running, and measures result latency.

mod playback;
mod results;

use std::path::PathBuf;

use anyhow::Result;
use occlide::scene::{LoadedScene, Runner, Scene};
use occlide::{Method, World};

use self::playback::{Pace, Player};
use self::results::{Asked, BenchResults};
use crate::args::{self, Global, MeasureArgs, MethodArgs};
use crate::capture::{self, RenderDoc};
use crate::files::{Kind, OutputFile};
use crate::runner::{Outcome, each_scene, load_scenes};
use crate::terminal;
use crate::trace::Trace;

const MOST_FRAMES: u64 = 1_000_000;
/// Fewer would say little about the slowest frame in a hundred.
const LEAST_DEFAULT_FRAMES: u64 = 200;

#[derive(Debug, clap::Args)]
#[group(id = "bench")]
pub struct Args {
    /// One scene file, or one or more model files
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    method: MethodArgs,
    /// Sweep each frame from the one before
    #[arg(long)]
    swept: bool,
    #[command(flatten)]
    measures: MeasureArgs,
    /// How many frames to time [default: all of the longest clip, and at least 200]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_FRAMES))]
    frames: Option<u64>,
    /// In the latency run, wait for each result before the next frame
    #[arg(long)]
    blocking: bool,
    /// In the latency run, start this many frames a second, as a game would [default: flat out]
    #[arg(long, value_name = "HZ", value_parser = rate, allow_negative_numbers = true)]
    rate: Option<f64>,
    /// Write the latency run's CPU and GPU spans, for https://ui.perfetto.dev
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Capture the busiest moment with RenderDoc
    #[arg(long, value_name = "FILE.rdc")]
    capture: Option<PathBuf>,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

fn rate(text: &str) -> Result<f64, String> {
    let rate = Some(args::positive(text)?).filter(|&rate| rate >= 1.0);
    rate.ok_or("it must be at least 1".into())
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    if args.capture.is_some() {
        // SAFETY: no model is loaded and no device is open yet, so this is the only thread.
        unsafe { capture::request_layer() };
    }
    let scenes = load_scenes(&args.inputs, global.loading.loader(), 1);
    let mut trace = args.trace.as_deref().map(Trace::new).transpose()?;
    let capture = (args.capture.as_deref()).map(|path| OutputFile::check(path, Kind::Capture));
    let capture = capture.transpose()?;
    let pace = Pace {
        frames_in_flight: if args.blocking {
            1
        } else {
            global.frames_in_flight
        },
        is_blocking: args.blocking,
        rate: args.rate,
    };

    let measure = |runner: &mut Runner, _: &LoadedScene, scene: &Scene| {
        let mut settings = args.method.settings(global, scene, Method::Fitted);
        let swept = args.swept.then_some("--swept");
        args.method
            .take_exact(&mut settings, args.measures.flag().or(swept))?;
        runner.warn(args.method.warnings(scene, &settings));
        let mut scene = scene.clone();
        scene
            .actors
            .iter_mut()
            .for_each(|actor| actor.looped = true);
        runner.with_scene(&scene, settings, |world: &mut World, spawned| {
            let renderdoc = capture.as_ref().map(|_| RenderDoc::connect()).transpose()?;
            let player = Player {
                scene: &scene,
                spawned,
                is_swept: args.swept,
            };
            args.measures.apply(world, &spawned.ids)?;
            let whole_clip = (player.whole_clip() as u64).clamp(LEAST_DEFAULT_FRAMES, MOST_FRAMES);
            let frames = args.frames.unwrap_or(whole_clip);
            player.warm_up(world, frames)?;
            let serial = player.time(world, frames, Pace::SERIAL, None)?;
            // Timestamps cost a little, so the whole frames were timed without them.
            world.settings_mut().timestamps = true;
            let pipelined = player.time(world, frames, pace, trace.as_mut())?;
            trace.as_ref().map(Trace::save).transpose()?;

            if let (Some(mut renderdoc), Some(file)) = (renderdoc, &capture) {
                log::warn!("RenderDoc slows every Vulkan call: take timings without --capture");
                player.capture(world, serial.busiest_frame, pace, &mut renderdoc, file)?;
            }
            let asked = Asked {
                swept: args.swept,
                within: args.measures.within,
                depth: args.measures.depth,
            };
            Ok(BenchResults::new(
                world, &scene, asked, pace, serial, pipelined,
            ))
        })
    };
    let show = |_: &LoadedScene, results: BenchResults| {
        if args.json {
            terminal::print_json(&results)?;
        } else {
            results.print()?;
        }
        Ok(Outcome::Clear)
    };
    each_scene(global, args.json, &scenes, measure, show)
}

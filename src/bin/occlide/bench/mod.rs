//! `occlide bench`: times the first scene with its clips running, and measures result latency.

mod options;
mod playback;
mod results;

use std::convert::identity;
use std::time::Duration;

use anyhow::Result;
use occlide::scene::{LoadedScene, Runner, Scene};
use occlide::{Method, Pace, World};

pub use self::options::Args;
use self::options::MOST_FRAMES;
use self::playback::Player;
use self::results::BenchResults;
use crate::args::Global;
use crate::capture::{self, RenderDoc};
use crate::files::{Kind, OutputFile};
use crate::runner::{Outcome, each_scene, load_scenes};
use crate::terminal;
use crate::trace::Trace;

/// Fewer would say little about the slowest frame in a hundred.
const LEAST_DEFAULT_FRAMES: u64 = 200;

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    if args.capture.is_some() {
        // SAFETY: no model is loaded and no device is open yet, so this is the only thread.
        unsafe { capture::request_layer() };
    }
    let scenes = load_scenes(&args.inputs, global.loading.loader(), 1);
    let mut trace = Trace::new(args.trace.as_deref())?;
    let capture = OutputFile::check_if_given(args.capture.as_deref(), Kind::Capture)?;
    let ring = if args.blocking {
        1
    } else {
        global.frames_in_flight
    };
    let (mut one_by_one, mut pace) = (Pace::default(), Pace::default());
    (one_by_one.blocking, pace.blocking) = (true, args.blocking);
    pace.interval = Duration::from_secs_f64(args.rate.map_or(0.0, f64::recip));

    let measure = |runner: &mut Runner, _: &LoadedScene, scene: &Scene| {
        let mut settings = args.method.settings(global, scene, Method::Fitted);
        let swept = args.swept.then_some("--swept");
        args.method
            .take_exact(&mut settings, args.measures.flag().or(swept))?;
        runner.warn(args.method.warnings(scene, &settings));
        let mut scene = scene.clone();
        for actor in &mut scene.actors {
            actor.looped = true;
        }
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
            let serial =
                player.play(world, frames, one_by_one, &mut Trace::new(None)?, identity)?;
            // Timestamps cost a little, so the whole frames were timed without them.
            world.settings_mut().timestamps = true;
            let pipelined = player.play(world, frames, pace, &mut trace, identity)?;
            trace.save()?;

            if let (Some(mut renderdoc), Some(file)) = (renderdoc, &capture) {
                log::warn!("RenderDoc slows every Vulkan call: take timings without --capture");
                player.capture(world, serial.busiest_frame, ring, pace, &mut renderdoc)?;
                renderdoc.finish_to(file)?;
            }
            Ok(BenchResults::new(
                world, &scene, args, ring, serial, pipelined,
            ))
        })
    };
    let show = |_: &LoadedScene, results: BenchResults| {
        terminal::json_or_text(args.json, &results, || results.print())?;
        Ok(Outcome::Clear)
    };
    each_scene(global, args.json, &scenes, measure, show)
}

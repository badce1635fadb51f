//! What `occlide` does without a display: it plays the scene off screen, and takes one picture.

use std::collections::VecDeque;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use occlide::scene::Spawned;
use occlide::{Activity, Actors, Config, Event, Pace, Playback, Report, World};

use super::outputs::{Outputs, save_png};
use crate::files::{Kind, OutputFile};
use crate::render::OffscreenRenderer;
use crate::terminal::{self, count};
use crate::trace::Trace;
use crate::window::editor::Editor;
use crate::window::options::Args;

const DEFAULT_PICTURE: &str = "occlide.png";
const PICTURE_SIZE: [u32; 2] = [1280, 720];
/// Without `--frames`, no more of the scene is played.
const MOST_SECONDS: f64 = 12.0;

pub fn run(mut editor: Editor, args: &Args, config: &Config, outputs: Outputs) -> Result<()> {
    ensure!(
        args.record.is_none(),
        "--record needs a display; xvfb-run gives one"
    );
    ensure!(
        !args.scan && args.review.is_none(),
        "a review needs a display; without one, `occlide scan --report` gives the same pictures"
    );
    let default_file = || OutputFile::check(Path::new(DEFAULT_PICTURE), Kind::Picture);
    let file = outputs.screenshot.map_or_else(default_file, Ok)?;
    let [width, height] = PICTURE_SIZE.map(f64::from);
    editor.orbit.set_aspect(width / height);
    editor.tool = None;
    // A project file starts one.
    editor.reviewer.end_review();
    editor.prepare(0)?;

    let mut world = World::new(config.clone())?;
    *world.settings_mut() = editor.settings.clone();
    let length = match editor.live.is_playing {
        true => editor.live.animated().duration().min(MOST_SECONDS),
        false => 0.0,
    };
    let frames = args
        .frames
        .unwrap_or((length / args.frame_seconds()) as u64)
        .max(1);
    terminal::print(format!(
        "There is no display, so occlide plays {} off screen, with {} on {}.",
        count(frames as usize, "frame", "frames"),
        editor.settings.method,
        world.device_name(),
    ))?;
    let spawned = editor.live.scene().spawn(&mut world)?;
    let mut printer = EventPrinter {
        editor: &mut editor,
        spawned: &spawned,
        frame_seconds: args.frame_seconds(),
        times: VecDeque::new(),
        trace: outputs.trace,
        first_collision: None,
    };
    let mut pace = Pace::default();
    pace.blocking = args.blocking;
    world.run(0..frames, pace, &mut printer)?;
    let (first_collision, trace) = (printer.first_collision, printer.trace);
    match first_collision {
        // The last frame is the picture only where the flags chose it.
        Some(seconds) if args.frames.is_none() => editor.live.seconds = seconds,
        Some(_) => {}
        None if editor.tests_anything() => terminal::print("Nothing collided.")?,
        None => {
            terminal::print("No pair was tested. `occlide scan` tests a model against itself.")?
        }
    }

    // The picture's markers are those of its own moment.
    (editor.asked()).pose(
        editor.live.animated(),
        &mut world,
        &spawned,
        editor.live.seconds,
    )?;
    let report = world.test()?;
    drop(world);
    trace.save()?;
    editor.pose()?;
    let sunk = editor.sunk()?;
    editor.read(report, &sunk, &spawned);
    editor.wait_for_separations()?;
    (editor.separations_in_words()).try_for_each(terminal::print)?;
    let list = editor.draw_list(1.0);
    let actors = &mut editor.live.actors;
    let picture =
        OffscreenRenderer::new(config)?.picture(actors, &editor.settings, &list, PICTURE_SIZE)?;
    save_png(&picture, &file)?;
    let seconds = editor.live.seconds;
    let path = file.path().display();
    terminal::print(format!("Wrote the frame at {seconds:.2} s to {path}."))
}

/// Runs the scene's clock, and prints when each collision begins and ends.
struct EventPrinter<'a> {
    editor: &'a mut Editor,
    spawned: &'a Spawned,
    frame_seconds: f64,
    /// The scene's time in each frame that is in flight, oldest first.
    times: VecDeque<f64>,
    trace: Trace,
    first_collision: Option<f64>,
}

impl Playback for EventPrinter<'_> {
    type Error = anyhow::Error;

    fn pose(&mut self, actors: &mut Actors, step: u64) -> Result<()> {
        let asked = self.editor.asked();
        let live = &mut self.editor.live;
        if step > 0 {
            live.advance(self.frame_seconds);
        }
        self.times.push_back(live.seconds);
        Ok(asked.pose(live.animated(), actors, self.spawned, live.seconds)?)
    }

    fn receive(&mut self, _: u64, report: Report) -> Result<()> {
        let seconds = self.times.pop_front().context("a report came unasked")?;
        for event in report.events() {
            if matches!(event, Event::Began { .. }) {
                self.first_collision.get_or_insert(seconds);
            }
            if let Some(text) = self.editor.describe(event, self.spawned) {
                terminal::print(format!("{seconds:6.2} s  {text}"))?;
            }
        }
        Ok(())
    }

    fn note(&mut self, activity: Activity, start: Instant) {
        self.trace.note(activity, start);
    }
}

//! `occlide scan`: tests each frame of an animation, and tells where it clips.
//!
//! A scene is played in [`takes`], whose frames go through the [`ring`]. The [`sieve`] drops the
//! crossings that do not count, and [`clashes`] joins the rest into runs of frames.

mod baseline;
mod clashes;
mod distance;
mod findings;
mod options;
mod parts;
mod props;
mod report;
mod ring;
mod shell;
mod sieve;
mod takes;

use std::time::Instant;

use anyhow::Result;
use occlide::unstable::scene::{Scene, Spawned};
use occlide::{Method, World};

use self::baseline::Baseline;
use self::clashes::Tracker;
use self::findings::{Clash, Findings, ScannedClip, by_falling_size};
pub use self::options::{Args, Distance};
pub use self::parts::{DEFAULT_NEAR, Parts};
use self::props::PropWatch;
use self::report::Page;
use self::sieve::Sieve;
use self::takes::Take;
use crate::args::Global;
use crate::runner::{self, Input, Outcome, Runner};
use crate::terminal::{self, count, printable, progress_bar};

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    args.check()?;
    let baseline = args.baseline.as_deref().map(Baseline::read).transpose()?;
    crate::files::protect(&args.baseline);
    let inputs = runner::load(&args.inputs, &global.hide, usize::MAX);
    let mut page = args.report.as_deref().map(Page::new).transpose()?;
    args.check_globs(global, &inputs)?;
    if let Some(scenes) = baseline.as_ref().map(Baseline::scene_count)
        && scenes != inputs.len()
    {
        let scenes = count(scenes, "scene", "scenes");
        log::warn!(
            "the baseline has {scenes} and the input {}; they are matched in order",
            inputs.len()
        );
    }

    let test = |runner: &mut Runner, input: &Input, scene: &Scene| {
        let takes = takes::plan(scene, args)?;
        let settings = args.settings(global, scene);
        runner.warn(args.method.warnings(scene, &settings));
        if scene.actors.len() == 1 && !args.tests_within_actors(scene) {
            runner.warn([
                "one actor has nothing to clash with; --self tests its parts against each other"
                    .into(),
            ]);
        }
        let findings = runner.with_scene(scene, settings, |world, spawned| {
            let job = Job {
                args,
                scene,
                spawned,
                takes: &takes,
                sieve: &Sieve::new(args, scene),
            };
            let mut findings = job.scan(world)?;
            for clash in &mut findings.clashes {
                clash.baseline = baseline
                    .as_ref()
                    .map(|baseline| baseline.standing(input.number - 1, clash));
            }
            if let Some(page) = &mut page {
                page.add(world, &job, &findings, global, input)?;
            }
            Ok(findings)
        })?;
        runner.warn(findings.hints.iter().cloned());
        Ok((findings, scene.actors.len() > 1))
    };
    let show = |input: &Input, (findings, has_several_actors): (Findings, bool)| {
        if args.json {
            terminal::print_json(&findings)?;
        } else {
            findings.print(&input.heading(), has_several_actors)?;
        }
        if !findings.untested.is_empty() {
            let cause = "some frames got no answer: the device's buffers cannot hold the work";
            terminal::report_error(&input.entry.locate(cause).into());
        }
        Ok(findings.outcome())
    };
    let outcome = Runner::new(global, args.json).each_scene(&inputs, test, show)?;
    if let Some(page) = page {
        page.save(&args.inputs, inputs.len())?;
    }
    Ok(outcome)
}

/// The scan of one spawned scene.
#[derive(Clone, Copy)]
struct Job<'a> {
    args: &'a Args,
    scene: &'a Scene,
    spawned: &'a Spawned,
    takes: &'a [Take],
    sieve: &'a Sieve<'a>,
}

impl Job<'_> {
    fn scan(self, world: &mut World) -> Result<Findings> {
        let Self {
            args,
            scene,
            spawned,
            takes,
            sieve,
        } = self;
        let start = Instant::now();
        let method = world.settings().method;
        let has_sizes = method == Method::Exact && world.settings().contacts;
        let frames = takes.iter().map(|take| u64::from(take.frames)).sum();
        let progress = progress_bar(frames, "frames")?;

        let mut clips = Vec::new();
        let mut clashes = Vec::new();
        let mut untested = Vec::new();
        let mut props = PropWatch::default();
        for (index, take) in takes.iter().enumerate() {
            if let Some(clip) = &take.clip {
                progress.set_message(printable(&clip.name));
                let name = clip.name.clone();
                let frames = take.frames;
                clips.push(ScannedClip { name, frames });
            }
            let staged = take.stage(scene, world, spawned)?;
            let mut tracker = Tracker::default();
            ring::test_frames(world, &staged, spawned, take, |frame, report| {
                tracker.add(frame, report, spawned, sieve);
                props.add(report, scene, spawned);
                progress.inc(1);
            })?;
            let describe = |run, has_size| Clash::new(&staged, (index, take), run, has_size);
            clashes.extend((tracker.clashes.finish()).map(|run| describe(run, has_sizes)));
            untested.extend((tracker.untested.finish()).map(|run| describe(run, false)));
        }

        // An actor inside another has no curve, and is never too small to matter.
        clashes.retain(|clash| clash.contained.is_some() || clash.size >= args.min_size);
        if args.tests_within_actors(scene) {
            clashes.sort_by(by_falling_size);
        }
        Ok(Findings {
            extras: scene.file.extras.clone(),
            method,
            frames,
            clips,
            clashes,
            untested,
            hints: props.hints(scene, sieve),
            seconds: start.elapsed().as_secs_f64(),
        })
    }
}

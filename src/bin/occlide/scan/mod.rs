//! `occlide scan`: the flags, the table and the report around the library's `scan` module.

mod options;
mod report;
mod shell;
mod table;

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use occlide::World;
use occlide::scan::{Baseline, Findings, Scan};
use occlide::scene::Scene;

pub use self::options::Args;
use self::report::Page;
use crate::args::Global;
use crate::files;
use crate::runner::{Input, Inputs, Outcome, Runner};
use crate::terminal::{self, count, printable, progress_bar};

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    args.check()?;
    let baseline = args.baseline.as_ref().map(Baseline::read).transpose();
    let baseline = baseline.context("the baseline cannot be read")?;
    files::protect(&args.baseline);
    let inputs = Inputs::load(&args.inputs, &global.loading, usize::MAX);
    let page = args
        .report
        .as_ref()
        .map(|path| Page::new(path, args, global));
    let mut page = page.transpose()?;
    args.check_globs(&inputs)?;
    if let Some(scenes) = baseline.as_ref().map(Baseline::scene_count)
        && scenes != inputs.list.len()
    {
        let scenes = count(scenes, "scene", "scenes");
        log::warn!(
            "the baseline has {scenes} and the input {}; they are matched in order",
            inputs.list.len()
        );
    }

    let test = |runner: &mut Runner, input: &Input, scene: &Scene| {
        let scan = Scan::new(scene, &args.options())?;
        let settings = args.settings(global, scene);
        runner.warn(args.method.warnings(scene, &settings));
        runner.warn(scan.warnings().iter().cloned());
        let (findings, time) = runner.with_world(scene, settings, |world| {
            let (mut findings, time) = run_with_progress(&scan, world)?;
            if let Some(baseline) = &baseline {
                baseline.judge(input.number - 1, scene, &mut findings);
            }
            if let Some(page) = &mut page {
                page.add(world, input, scene, &scan, &findings)?;
            }
            Ok((findings, time))
        })?;
        runner.warn(findings.hints.iter().cloned());
        Ok((findings, time, scene.actors.len() > 1))
    };
    let show = |input: &Input, (findings, time, has_several_actors): (Findings, _, _)| {
        if args.json {
            terminal::print_json(&findings)?;
        } else {
            table::print(&findings, &input.heading(), has_several_actors, time)?;
        }
        Ok(outcome(input, &findings))
    };
    let outcome = Runner::new(global, args.json).each_scene(&inputs, test, show)?;
    if let Some(page) = page {
        page.save(inputs.list.len())?;
    }
    Ok(outcome)
}

fn run_with_progress(scan: &Scan, world: &mut World) -> Result<(Findings, Duration)> {
    let start = Instant::now();
    let progress = progress_bar(scan.frames(), "frames")?;
    let findings = scan.run(world, |take, frame| {
        if let (Some(clip), 0) = (&take.clip, frame) {
            progress.set_message(printable(&clip.name));
        }
        progress.inc(1);
        anyhow::Ok(())
    })?;
    Ok((findings, start.elapsed()))
}

fn outcome(input: &Input, findings: &Findings) -> Outcome {
    if !findings.untested.is_empty() {
        let cause = "some frames got no answer: the device's buffers cannot hold the work";
        terminal::report_error(&input.entry.locate(cause).into());
        Outcome::Failed
    } else if findings.failing().next().is_some() {
        Outcome::Colliding
    } else {
        Outcome::Clear
    }
}

//! `occlide scan`: the flags, the table and the reports around the library's `scan` module.

mod junit;
mod ledger;
mod options;
mod report;
mod shell;
mod table;
mod work;

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use occlide::World;
use occlide::scan::{Findings, Scan};
use occlide::scene::Scene;

use self::junit::JUnit;
pub use self::junit::record_refusal;
pub use self::options::Args;
use self::report::{Page, Scanned};
use self::work::Work;
#[cfg(feature = "demo")]
pub use self::{
    options::FilterArgs,
    table::{caveat, clip_title, frames, growth, length, other_parts},
};
use crate::args::Global;
use crate::files;
use crate::runner::{Input, Outcome, Runner};
use crate::terminal::{self, printable, progress_bar};

/// What all the jobs of a command share.
struct Outputs<'a> {
    page: Option<Page<'a>>,
    junit: Option<JUnit>,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    run_jobs(args, global).inspect_err(|error| {
        if let Some(path) = &args.junit {
            record_refusal(path, &format!("{error:#}"));
        }
    })
}

fn run_jobs(args: &Args, global: &Global) -> Result<Outcome> {
    if let Some(path) = &args.junit {
        junit::invalidate(path);
    }
    let jobs = args.jobs(&global.loading)?.into_iter();
    files::protect(&args.project);
    // All inputs are loaded first, so that no output can replace one.
    let works = jobs.map(|job| Work::load(job, args.baseline_edit()));
    let mut works = works.collect::<Result<Vec<_>>>()?;
    let mut outputs = Outputs {
        page: (args.report.as_ref().map(|path| Page::new(path, global))).transpose()?,
        junit: args.junit.as_deref().map(JUnit::new).transpose()?,
    };
    let baselines = works.iter().filter_map(|work| work.job.baseline.as_ref());
    files::require_distinct(baselines.chain(&args.report).chain(&args.junit))?;
    works.iter_mut().try_for_each(Work::check)?;

    let mut runner = Runner::new(global, args.json);
    let mut outcomes = Vec::new();
    for work in &mut works {
        outcomes.push(run_job(args, global, &mut runner, work, &mut outputs)?);
    }
    // Each file is written even if another cannot be.
    let mut saved = Vec::from_iter(outputs.junit.map(|junit| junit.save()));
    for (work, &outcome) in works.iter().zip(&outcomes) {
        saved.extend(work.ledger.as_ref().map(|ledger| {
            let summary = ledger.save(&work.inputs, outcome == Outcome::Failed)?;
            summary.iter().try_for_each(|line| match args.json {
                true => terminal::print_aside(line),
                false => terminal::print(line),
            })
        }));
    }
    saved.extend(outputs.page.map(|page| {
        let inputs = works.iter().flat_map(|work| &work.job.inputs);
        let names = inputs.filter_map(|input| Some(input.file_name()?.to_string_lossy()));
        let scenes = works.iter().map(|work| work.inputs.list.len()).sum();
        page.save(&Vec::from_iter(names).join(", "), scenes)
    }));
    for error in saved.into_iter().filter_map(Result::err) {
        terminal::report_error(&error);
        outcomes.push(Outcome::Failed);
    }
    Ok(outcomes.into_iter().fold(Outcome::Clear, Outcome::max))
}

fn run_job(
    args: &Args,
    global: &Global,
    runner: &mut Runner,
    work: &mut Work,
    outputs: &mut Outputs,
) -> Result<Outcome> {
    let name = work.name();
    let Work {
        job,
        inputs,
        ledger,
    } = work;
    let heading = |input: &Input| match args.project {
        Some(_) => format!("{name}: {}", input.heading()),
        None => input.heading(),
    };
    let suite = |input: &Input| match inputs.list.len() {
        1 => name.clone(),
        _ => format!("{name}, scene {}", input.number),
    };
    let mut scan_scene = |runner: &mut Runner, input: &Input, scene: &Scene| {
        let scan = Scan::new(scene, &job.options)?;
        args.check(scan.options())
            .context("one actor is scanned against itself")?;
        let settings = args.settings(global, scene, scan.options());
        runner.warn(args.method.warnings(scene, &settings));
        runner.warn(scan.warnings().iter().cloned());
        let (findings, time) = runner.with_world(scene, settings, |world| {
            let (mut findings, time) = run_with_progress(&scan, world)?;
            if let Some(ledger) = ledger {
                ledger.judge(input.number - 1, scene, &mut findings);
            }
            if let Some(page) = &mut outputs.page {
                let scanned = Scanned {
                    job,
                    number: input.number,
                    heading: &heading(input),
                    scene,
                    scan: &scan,
                    findings: &findings,
                };
                page.add(world, &scanned)?;
            }
            Ok((findings, time))
        })?;
        runner.warn(findings.hints.iter().cloned());
        let has_several_actors = scene.actors.len() > 1;
        if let Some(junit) = &mut outputs.junit {
            junit.add(suite(input), scan.takes(), &findings, has_several_actors);
        }
        anyhow::Ok((findings, time, has_several_actors))
    };
    // Why each scene has no result, until it has one.
    let mut failures = Vec::from_iter(inputs.list.iter().map(|input| {
        let cause = input.scene.as_ref().err().map(ToString::to_string);
        Some(cause.unwrap_or("the scan failed; its log says why".into()))
    }));
    let test = |runner: &mut Runner, input: &Input, scene: &Scene| {
        let result = scan_scene(runner, input, scene);
        failures[input.number - 1] = result.as_ref().err().map(|error| format!("{error:#}"));
        result
    };
    let show = |input: &Input, (findings, time, has_several_actors): (Findings, _, _)| {
        if args.json {
            terminal::print_json(&findings)?;
        } else {
            table::print(&findings, &heading(input), has_several_actors, time)?;
        }
        Ok(outcome(input, &findings))
    };
    let outcome = runner.each_scene(inputs, test, show)?;
    if let Some(junit) = &mut outputs.junit {
        for (input, failure) in inputs.list.iter().zip(failures) {
            failure
                .into_iter()
                .for_each(|cause| junit.add_error(suite(input), cause));
        }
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

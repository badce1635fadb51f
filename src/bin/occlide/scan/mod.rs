//! `occlide scan`: the flags, the table and the reports around the library's `scan` module.

mod baseline_file;
mod junit;
mod options;
pub mod report;
mod shell;
pub mod table;

use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use occlide::scan::{Baseline, Findings, Job, LoadedJob, Observer, Scan, Scanned, Take};
use occlide::scene::{LoadedScene, Scene, SceneList};
use occlide::{Settings, World};

use self::baseline_file::Edit;
use self::junit::JUnit;
pub use self::junit::record_refusal;
pub use self::options::{Args, JobArgs, add_loading};
use self::report::Page;
#[cfg(feature = "demo")]
pub use self::{
    options::FilterArgs,
    table::{caveat, clip_title, frame_range, growth, length, listed, source_frames},
};
use crate::args::Global;
use crate::runner::{Outcome, SceneLog, heading, load_scenes, new_runner, scene_error};
use crate::terminal::{self, printable, progress_bar};
use crate::{builtin, files};

/// What all the jobs of a command share.
struct ScanOutputs<'a> {
    page: Option<Page<'a>>,
    junit: Option<JUnit>,
    scene_log: SceneLog,
    outcome: Outcome,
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
    let edit = args.baseline_edit();
    let unchecked = jobs
        .map(|job| load(job, edit))
        .collect::<Result<Vec<_>>>()?;
    let mut outputs = ScanOutputs {
        page: (args.report.as_ref().map(|path| Page::new(path, global))).transpose()?,
        junit: args.junit.as_deref().map(JUnit::new).transpose()?,
        scene_log: SceneLog::new(args.json),
        outcome: Outcome::Clear,
    };
    let baselines = unchecked.iter().flat_map(|(job, ..)| &job.baseline);
    files::require_distinct(baselines.chain(&args.report).chain(&args.junit))?;
    let mut jobs = Vec::new();
    for (job, scenes, baseline) in unchecked {
        let (name, held) = (
            name_of(&job),
            baseline.as_ref().map_or(0, Baseline::scene_count),
        );
        let job = LoadedJob::new(job, scenes, baseline).context(name)?;
        baseline_file::check(&job, held, edit)?;
        jobs.push(job);
    }

    let (mut runner, mut results) = (new_runner(global), Vec::new());
    for job in &jobs {
        let mut printer = Printer {
            args,
            global,
            job,
            outputs: &mut outputs,
            progress: None,
            elapsed: Duration::ZERO,
        };
        let own = job.run(&mut runner, &mut printer)?;
        printer.add_failures_to_junit(&own);
        results.push(own);
    }

    // Each file is written even if another cannot be.
    let mut saved = Vec::from_iter(outputs.junit.map(|junit| junit.save()));
    for (job, results) in jobs.iter().zip(&results) {
        saved.extend(job.job.baseline.as_ref().zip(edit).map(|(path, edit)| {
            let summary = baseline_file::save(path, edit, &job.scenes, results)?;
            summary.iter().try_for_each(|line| match args.json {
                true => terminal::print_aside(line),
                false => terminal::print(line),
            })
        }));
    }
    saved.extend(outputs.page.map(|page| {
        let inputs = jobs.iter().flat_map(|job| &job.job.inputs);
        let names = inputs.filter_map(|input| Some(input.file_name()?.to_string_lossy()));
        page.save(
            &Vec::from_iter(names).join(", "),
            results.iter().map(Vec::len).sum(),
        )
    }));
    for error in saved.into_iter().filter_map(Result::err) {
        terminal::report_error(&error);
        outputs.outcome = Outcome::Failed;
    }
    Ok(outputs.outcome)
}

pub fn load(job: Job, edit: Option<Edit>) -> Result<(Job, SceneList, Option<Baseline>)> {
    let baseline = (job.baseline.as_ref()).map(|path| baseline_file::read(path, edit));
    let baseline = baseline.transpose()?;
    let loader = job.loader().with_builtins(builtin::model);
    let scenes = load_scenes(&job.inputs, loader, usize::MAX);
    Ok((job, scenes, baseline))
}

/// A job's inputs, as they were given.
fn name_of(job: &Job) -> String {
    Vec::from_iter(job.inputs.iter().map(|path| path.to_string_lossy())).join(", ")
}

/// Applies the flags to each scene of one job, and passes its results to the terminal and the outputs.
struct Printer<'a, 'page> {
    args: &'a Args,
    global: &'a Global,
    job: &'a LoadedJob,
    outputs: &'a mut ScanOutputs<'page>,
    progress: Option<ProgressBar>,
    /// Of the last scene's scan.
    elapsed: Duration,
}

impl Printer<'_, '_> {
    fn heading(&self, loaded: &LoadedScene) -> String {
        let project = (self.args.project.as_ref()).map(|_| name_of(&self.job.job) + ": ");
        project.unwrap_or_default() + &heading(&self.job.scenes, loaded)
    }

    fn suite(&self, loaded: &LoadedScene) -> String {
        match self.job.scenes.all.len() {
            1 => name_of(&self.job.job),
            _ => format!("{}, scene {}", name_of(&self.job.job), loaded.index + 1),
        }
    }

    fn add_failures_to_junit(&mut self, results: &[occlide::Result<Findings>]) {
        for (loaded, result) in self.job.scenes.all.iter().zip(results) {
            if let (suite, Some(junit), Err(error)) =
                (self.suite(loaded), &mut self.outputs.junit, result)
            {
                // The suite's name says which scene it is. Only one that did not load needs its line.
                let place = loaded
                    .scene
                    .is_ok()
                    .then(|| loaded.entry.locate("").to_string());
                junit.add_error(
                    suite,
                    error
                        .to_string()
                        .replacen(&place.unwrap_or_default(), "", 1),
                );
            }
        }
    }

    fn show(&self, loaded: &LoadedScene, findings: &Findings) -> Result<Outcome> {
        if self.args.json {
            terminal::print_json(findings)?;
        } else {
            let with_actors = (loaded.scene.iter()).any(|scene| scene.actors.len() > 1);
            table::print(findings, &self.heading(loaded), with_actors, self.elapsed)?;
        }
        Ok(if !findings.untested.is_empty() {
            let cause = "some frames got no answer: the device's buffers cannot hold the work";
            terminal::report_error(&loaded.entry.locate(cause).into());
            Outcome::Failed
        } else if findings.failing().next().is_some() {
            Outcome::Colliding
        } else {
            Outcome::Clear
        })
    }
}

impl Observer<anyhow::Error> for Printer<'_, '_> {
    fn planned(
        &mut self,
        scene: &Scene,
        scan: &Scan,
        settings: &mut Settings,
    ) -> occlide::Result<()> {
        let checked = self.args.check(scan.options());
        (checked.context("one actor is scanned against itself")).map_err(scene_error)?;
        *settings = self.args.settings(self.global, scene, scan.options());
        (self.outputs.scene_log).warn(&self.args.method.warnings(scene, settings));
        self.progress = Some(progress_bar(scan.frames(), "frames").map_err(scene_error)?);
        Ok(())
    }

    fn progress(&mut self, take: &Take, frame: u32) -> Result<()> {
        if let Some(progress) = &self.progress {
            if let (Some(clip), 0) = (&take.clip, frame) {
                progress.set_message(printable(&clip.name));
            }
            progress.inc(1);
        }
        Ok(())
    }

    /// A scene is judged by the baseline as the edit will leave it.
    fn judging(
        &mut self,
        baseline: &mut Baseline,
        index: usize,
        scene: &Scene,
        findings: &Findings,
    ) {
        if let Some(edit) = self.args.baseline_edit() {
            edit.apply(baseline, index, scene, findings);
        }
    }

    fn scanned(&mut self, world: &mut World, scanned: Scanned) -> occlide::Result<()> {
        (self.progress, self.elapsed) = (None, scanned.elapsed);
        let (heading, suite) = (self.heading(scanned.loaded), self.suite(scanned.loaded));
        if let Some(page) = &mut self.outputs.page {
            (page.add(world, &self.job.job, &heading, scanned)).map_err(scene_error)?;
        }
        self.outputs.scene_log.warn(&scanned.findings.hints);
        if let Some(junit) = &mut self.outputs.junit {
            let with_actors = scanned.scene.actors.len() > 1;
            junit.add(suite, scanned.scan.takes(), scanned.findings, with_actors);
        }
        Ok(())
    }

    fn finished(&mut self, loaded: &LoadedScene, result: &occlide::Result<Findings>) -> Result<()> {
        self.progress = None;
        let outcome = match result {
            Ok(findings) => self.show(loaded, findings)?,
            Err(error) => self.outputs.scene_log.fail(loaded, error)?,
        };
        self.outputs.outcome = self.outputs.outcome.max(outcome);
        Ok(())
    }
}

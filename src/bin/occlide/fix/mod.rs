//! `occlide fix`: scans, mends what the scan has found, and writes the mended clips.

mod report;
mod table;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use occlide::fix::{Fixed, Options, Output, fix};
use occlide::scan::{Distance, Findings, LoadedJob, Observer, Scan, Scanned, Take};
use occlide::scene::{LoadedScene, Pattern, Scene};
use occlide::{Method, Settings, World};
use serde::Serialize;

#[cfg(feature = "demo")]
pub use self::table::turns_in_short;
use crate::args::{Global, MethodArgs, positive};
use crate::files::{self, Kind, OutputFile};
use crate::runner::{Outcome, SceneLog, new_runner, scene_error};
use crate::scan::JobArgs;
use crate::terminal::{self, printable, progress_bar};
use crate::{builtin, json_flag, scan};

#[derive(Debug, clap::Args)]
#[group(id = "fix")]
pub struct Args {
    /// One scene file, or one or more model files
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Write the model with its mended clips, or the clips alone if they are from FBX or other files: .glb, .gltf, .vrm or .vrma
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Write one self-contained page, with pictures of before and after
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// The actor whose clips change [default: the first that has joints and a clip]
    #[arg(long, value_name = "NAME")]
    actor: Option<String>,
    /// Do not turn these bones; may be repeated
    #[arg(long, value_name = "GLOB")]
    lock: Vec<Pattern>,
    /// Keep each clip's first and last pose, even where they clash
    #[arg(long)]
    pin_ends: bool,
    /// Keep mended parts this far apart: scene units, or a share of the height
    #[arg(long, value_name = "DISTANCE", default_value_t = Options::default().clearance, allow_negative_numbers = true)]
    clearance: Distance,
    /// Turn no joint by more
    #[arg(long, value_name = "DEGREES", default_value_t = Options::default().max_turn, value_parser = positive, allow_negative_numbers = true)]
    max_turn: f64,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    method: MethodArgs,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Written<'a> {
    #[serde(flatten)]
    fixed: &'a Fixed,
    actor: &'a str,
    written: String,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    json_flag::refuse_file_among(&args.inputs)?;
    args.method.allow_exact("fix")?;
    ensure!(
        !args.method.no_contacts,
        "fix cannot be used with --no-contacts"
    );
    let mut job = args.job.job(&args.inputs);
    scan::add_loading(&mut job, &global.loading);
    job.options.check_numbers()?;
    let (job, scenes, baseline) = scan::load(job, None)?;
    ensure!(
        scenes.all.len() == 1,
        "--out holds the clips of one scene, and there are {} scenes",
        scenes.all.len()
    );
    let job = LoadedJob::new(job, scenes, baseline)?;
    let mut options = Options::default();
    (options.actor, options.locks) = (args.actor.clone(), args.lock.clone());
    (options.pins_ends, options.clearance, options.max_turn) =
        (args.pin_ends, args.clearance, args.max_turn);
    if let Some(scene) = job.scenes.good().next() {
        // A scan would only say that it has nothing to test.
        let mut scene = scene.clone();
        scene.add_range_of_motion()?;
        options.actor_in(&scene)?;
    }
    files::require_distinct([&args.out].into_iter().chain(&args.report))?;
    let mut fixer = Fixer {
        args,
        global,
        options,
        out: OutputFile::check(&args.out, Kind::Model)?,
        report: OutputFile::check_if_given(args.report.as_deref(), Kind::Report)?,
        output: None,
        progress: None,
        outcome: Outcome::Failed,
    };

    job.run(&mut new_runner(global), &mut fixer)?;
    Ok(fixer.outcome)
}

/// Plans the file that a fix of this scan is written as. The model may be a built-in one.
pub fn plan_output(
    path: &Path,
    scene: &Scene,
    scan: &Scan,
    options: &Options,
) -> occlide::Result<Output> {
    let actor = options.actor_in(&scan.scene_at(0, 0)?)?;
    match builtin::gltf_file(&scene.file.actors[actor].model) {
        Some(source) => Output::with_source(path, Some(source?), scan, options),
        None => Output::new(path, scene, scan, options),
    }
}

/// Follows the scan, and mends what it has found.
struct Fixer<'a> {
    args: &'a Args,
    global: &'a Global,
    options: Options,
    out: OutputFile,
    report: Option<OutputFile>,
    output: Option<Output>,
    progress: Option<ProgressBar>,
    outcome: Outcome,
}

impl Fixer<'_> {
    fn mend(&mut self, world: &mut World, scanned: Scanned) -> Result<Outcome> {
        let Scanned {
            scene,
            scan,
            findings,
            ..
        } = scanned;
        let progress = progress_bar(scan.takes().len() as u64, "clips mended")?;
        let fixed = fix(world, scan, findings, &self.options, |done, _| {
            let clip = scan.takes()[done].clip.as_ref();
            progress.set_message(clip.map_or(String::new(), |clip| printable(&clip.name)));
            progress.set_position(done as u64);
            anyhow::Ok(())
        })?;
        drop(progress);

        // Nothing is written until all of it can be.
        let output = self.output.take().context("the scan was not planned")?;
        let (is_model, bytes) = (output.is_model(), output.bytes(&fixed)?);
        let page = (self
            .report
            .as_ref()
            .map(|_| report::page(world, self.global, scanned, &fixed)))
        .transpose()?;
        self.out.write(|out| Ok(out.write_all(&bytes)?))?;
        if let Some((file, page)) = self.report.as_ref().zip(page) {
            file.write(|out| Ok(out.write_all(page.as_bytes())?))?;
        }

        let written = self.out.path().display().to_string();
        if self.args.json {
            let (fixed, actor) = (&fixed, &scene.actors[fixed.actor].name);
            terminal::print_json(&Written {
                fixed,
                actor,
                written,
            })?;
        } else {
            table::print(&fixed, findings)?;
            terminal::print(match (fixed.changed_clips.is_empty(), is_model) {
                (true, _) => format!("Wrote {written}, with no clip changed"),
                (_, true) => format!("Wrote {written}"),
                (_, false) => format!("Wrote {written}, a file of clips for --animation"),
            })?;
        }
        Ok(if fixed.is_complete() {
            Outcome::Clear
        } else {
            Outcome::Colliding
        })
    }
}

impl Observer<anyhow::Error> for Fixer<'_> {
    fn planned(
        &mut self,
        scene: &Scene,
        scan: &Scan,
        settings: &mut Settings,
    ) -> occlide::Result<()> {
        *settings = self.args.method.settings(self.global, scene, Method::Exact);
        settings.method = Method::Exact;
        self.output = Some(plan_output(&self.args.out, scene, scan, &self.options)?);
        self.progress = Some(progress_bar(scan.frames(), "frames").map_err(scene_error)?);
        Ok(())
    }

    fn progress(&mut self, _: &Take, _: u32) -> Result<()> {
        self.progress.iter().for_each(|progress| progress.inc(1));
        Ok(())
    }

    fn scanned(&mut self, world: &mut World, scanned: Scanned) -> occlide::Result<()> {
        self.progress = None;
        SceneLog::new(false).warn(&scanned.findings.hints);
        self.outcome = self.mend(world, scanned).map_err(scene_error)?;
        Ok(())
    }

    fn finished(&mut self, loaded: &LoadedScene, result: &occlide::Result<Findings>) -> Result<()> {
        self.progress = None;
        if let Err(error) = result {
            SceneLog::new(self.args.json).fail(loaded, error)?;
        }
        Ok(())
    }
}

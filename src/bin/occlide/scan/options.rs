//! The flags of `occlide scan`, and what can be refused before the first frame.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use occlide::scan::{Distance, Job, Options, Project, Viewer};
use occlide::scene::{Pattern, Scene};
use occlide::{Method, Settings};

use super::baseline_file::Edit;
use crate::args::{Global, LoadArgs, MethodArgs, finite, positive};
use crate::json_flag;

#[derive(Debug, clap::Args)]
#[group(id = "scan")]
pub struct Args {
    /// One scene file, or one or more model files
    #[arg(required_unless_present = "project", value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Run the scans of a project file, in place of inputs and their flags [default: occlide.json]
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "occlide.json",
        conflicts_with_all = ["inputs", "from", "to", "fps", "all_clips", "clips", "within_actors", "swept",
            "filters", "camera", "no_rank", "min_severity", "baseline"])]
    pub project: Option<PathBuf>,
    #[command(flatten)]
    pub job: JobArgs,
    /// Measure no depth or visibility, and order the clashes by size
    #[arg(long, conflicts_with = "camera")]
    pub no_rank: bool,
    /// Accept all that is found into the baseline, and drop its lines that are found mended
    #[arg(long)]
    pub update_baseline: bool,
    /// Drop the baseline's lines that are found mended, and accept nothing
    #[arg(long, conflicts_with = "update_baseline")]
    pub prune_baseline: bool,
    /// Write a JUnit report for CI, with a test for each clip
    #[arg(long, value_name = "FILE.xml")]
    pub junit: Option<PathBuf>,
    /// Write one self-contained page, with timelines and pictures
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
    #[command(flatten)]
    pub method: MethodArgs,
    /// Print one line of JSON for each scene
    #[arg(long)]
    pub json: bool,
}

// The flags that say what to scan. `fix` has them too.
#[derive(Debug, clap::Args)]
#[group(id = "job")]
pub struct JobArgs {
    /// The first frame's time in seconds, added to each actor's own
    #[arg(long, value_name = "S", default_value_t = 0.0, value_parser = finite, allow_negative_numbers = true)]
    pub from: f64,
    /// The last frame's time [default: the longest clip's duration]
    #[arg(long, value_name = "S", value_parser = finite, allow_negative_numbers = true)]
    pub to: Option<f64>,
    /// Frames for each second of animation
    #[arg(long, value_name = "N", default_value_t = Options::default().fps, value_parser = positive, allow_negative_numbers = true)]
    pub fps: f64,
    /// Scan every clip of the models, one after another [default: with one model file]
    #[arg(long, conflicts_with = "clips")]
    pub all_clips: bool,
    /// Scan the clips whose names match; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub clips: Vec<Pattern>,
    /// Also test the parts of each actor against each other, and against what it carries [default: with one actor]
    #[arg(long = "self")]
    pub within_actors: bool,
    /// Also find where two actors touch between two frames
    #[arg(long)]
    pub swept: bool,
    #[command(flatten)]
    pub filters: FilterArgs,
    /// Judge what shows from a game's camera: scene, a node's name, or X,Y,Z,TX,TY,TZ[,FOV] [default: from all around]
    #[arg(long, value_name = "CAMERA", allow_hyphen_values = true)]
    pub camera: Option<Viewer>,
    /// Leave out the clashes that are less severe, from 0 to 100
    #[arg(long, value_name = "N", value_parser = finite, allow_negative_numbers = true)]
    pub min_severity: Option<f64>,
    /// Accepted clashes, or an earlier --json output: only what is new or has grown counts
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
}

// The flags that choose which crossings count. The window has them too.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[group(id = "filters")]
pub struct FilterArgs {
    /// Test only these meshes, bones or materials against those; may be repeated
    #[arg(long, num_args = 2, value_names = ["GLOB", "GLOB"])]
    pub between: Vec<Pattern>,
    /// Neighbouring parts may cross where they lie this near at rest: scene units, or a share of the height [default: 15%]
    #[arg(long, value_name = "DISTANCE", allow_negative_numbers = true)]
    pub near: Option<Distance>,
    /// Leave out the clashes that are smaller, in scene units
    #[arg(long, value_name = "LENGTH", value_parser = length, allow_negative_numbers = true)]
    pub min_size: Option<f64>,
    /// Leave out every clash of these meshes, bones or materials; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub ignore: Vec<Pattern>,
    /// Leave out the clashes of these meshes, bones or materials with those; may be repeated
    #[arg(long, num_args = 2, value_names = ["GLOB", "GLOB"])]
    pub ignore_pair: Vec<Pattern>,
    /// Also find whatever sinks below this height
    #[arg(long, value_name = "Y", value_parser = finite, allow_negative_numbers = true)]
    pub floor: Option<f64>,
}

impl FilterArgs {
    pub fn apply(&self, options: &mut Options) {
        let pairs = |globs: &[Pattern]| globs.as_chunks().0.to_vec();
        options.between = pairs(&self.between);
        options.near = self.near;
        options.min_size = self.min_size;
        options.ignore.clone_from(&self.ignore);
        options.ignore_pairs = pairs(&self.ignore_pair);
        options.floor = self.floor;
    }
}

fn length(text: &str) -> Result<f64, String> {
    let length = Some(finite(text)?).filter(|&length| length >= 0.0);
    length.ok_or("it cannot be negative".into())
}

impl JobArgs {
    pub fn job(&self, inputs: &[PathBuf]) -> Job {
        let mut job = Job::default();
        job.inputs = inputs.into();
        job.baseline.clone_from(&self.baseline);
        let options = &mut job.options;
        options.from = self.from;
        options.to = self.to;
        options.fps = self.fps;
        options.all_clips = self.all_clips;
        options.clips.clone_from(&self.clips);
        options.within_actors = self.within_actors;
        options.swept = self.swept;
        options.camera.clone_from(&self.camera);
        options.min_severity = self.min_severity;
        self.filters.apply(options);
        job
    }
}

/// Adds the global flags to a job.
pub fn add_loading(job: &mut Job, loading: &LoadArgs) {
    job.animations.extend_from_slice(&loading.animations);
    job.hide.extend_from_slice(&loading.hide);
    job.bone_map = loading.bone_map.clone().or(job.bone_map.take());
}

impl Args {
    /// The project's scans, or the one that the flags describe. The global flags add to each.
    pub fn jobs(&self, loading: &LoadArgs) -> Result<Vec<Job>> {
        json_flag::refuse_file_among(&self.inputs)?;
        let mut jobs = match &self.project {
            Some(path) => Project::read(path)?.jobs,
            None => vec![self.job()],
        };
        for job in &mut jobs {
            add_loading(job, loading);
            self.check(&job.options)?;
        }
        if let Some(edit) = self.baseline_edit() {
            ensure!(
                jobs.iter().any(|job| job.baseline.is_some()),
                "{} needs a file to write: give --baseline, or a `baseline` in the project",
                edit.flag()
            );
        }
        Ok(jobs)
    }

    pub fn baseline_edit(&self) -> Option<Edit> {
        (self.update_baseline.then_some(Edit::Update))
            .or(self.prune_baseline.then_some(Edit::Prune))
    }

    fn job(&self) -> Job {
        let mut job = self.job.job(&self.inputs);
        job.options.ranks = !self.no_rank;
        job
    }

    /// A flag that needs to know which triangles cross, which only `exact` finds.
    fn flag_that_needs_exact(&self, options: &Options) -> Option<&'static str> {
        (options.needs_exact()).or(self.report.as_ref().map(|_| "--report"))
    }

    pub fn settings(&self, global: &Global, scene: &Scene, options: &Options) -> Settings {
        let mut settings = self.method.settings(global, scene, Method::Exact);
        if self.flag_that_needs_exact(options).is_some() {
            settings.method = Method::Exact;
        }
        settings
    }

    /// Refuses flags that contradict each other.
    pub fn check(&self, options: &Options) -> Result<()> {
        options.check_numbers()?;
        if let Some(flag) = self.flag_that_needs_exact(options) {
            self.method.allow_exact(flag)?;
            ensure!(
                !self.method.no_contacts,
                "{flag} cannot be used with --no-contacts"
            );
        }
        Ok(())
    }
}

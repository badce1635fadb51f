//! The flags of `occlide scan`, and what can be refused before the first frame.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use occlide::scan::{Distance, Options, Scan};
use occlide::scene::{Pattern, Scene};
use occlide::{Method, Settings};

use crate::args::{Global, MethodArgs, finite, positive};
use crate::runner::Inputs;

#[derive(Debug, clap::Args)]
#[group(id = "scan")]
pub struct Args {
    /// One scene file, or one or more model files
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// The first frame's time in seconds, added to each actor's own
    #[arg(long, value_name = "S", default_value_t = 0.0, value_parser = finite, allow_negative_numbers = true)]
    pub from: f64,
    /// The last frame's time [default: the longest clip's duration]
    #[arg(long, value_name = "S", value_parser = finite, allow_negative_numbers = true)]
    pub to: Option<f64>,
    /// Frames for each second of animation
    #[arg(long, value_name = "N", default_value_t = 30.0, value_parser = positive, allow_negative_numbers = true)]
    pub fps: f64,
    /// Scan every clip of the models, one after another
    #[arg(long, conflicts_with = "clips")]
    pub all_clips: bool,
    /// Scan the clips whose names match; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub clips: Vec<Pattern>,
    /// Also test the parts of each actor against each other
    #[arg(long = "self")]
    pub within_actors: bool,
    /// Also find where two actors touch between two frames
    #[arg(long)]
    pub swept: bool,
    /// Test only these meshes or bones against those; may be repeated
    #[arg(long, num_args = 2, value_names = ["GLOB", "GLOB"])]
    pub between: Vec<Pattern>,
    /// Neighbouring parts may cross where they lie this near at rest: scene units, or a share of the height [default: 15%]
    #[arg(long, value_name = "DISTANCE", allow_negative_numbers = true)]
    pub near: Option<Distance>,
    /// Leave out the clashes that are smaller, in scene units
    #[arg(long, value_name = "LENGTH", value_parser = length, allow_negative_numbers = true)]
    pub min_size: Option<f64>,
    /// Leave out every clash of these meshes or bones; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub ignore: Vec<Pattern>,
    /// Leave out the clashes of these meshes or bones with those; may be repeated
    #[arg(long, num_args = 2, value_names = ["GLOB", "GLOB"])]
    pub ignore_pair: Vec<Pattern>,
    /// An earlier --json output: fail only on a new pair of parts, or a clash that grew by over 25%
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Write one self-contained page, with timelines and pictures
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
    #[command(flatten)]
    pub method: MethodArgs,
    /// Print one line of JSON for each scene
    #[arg(long)]
    pub json: bool,
}

fn length(text: &str) -> Result<f64, String> {
    let length = Some(finite(text)?).filter(|&length| length >= 0.0);
    length.ok_or("it cannot be negative".into())
}

impl Args {
    pub fn options(&self) -> Options {
        let pairs = |globs: &[Pattern]| globs.as_chunks().0.to_vec();
        let mut options = Options::default();
        options.from = self.from;
        options.to = self.to;
        options.fps = self.fps;
        options.all_clips = self.all_clips;
        options.clips.clone_from(&self.clips);
        options.within_actors = self.within_actors;
        options.swept = self.swept;
        options.between = pairs(&self.between);
        options.near = self.near;
        options.min_size = self.min_size;
        options.ignore.clone_from(&self.ignore);
        options.ignore_pairs = pairs(&self.ignore_pair);
        options
    }

    /// A flag that needs to know which triangles cross, which only `exact` finds.
    fn flag_that_needs_exact(&self) -> Option<&'static str> {
        (self.options().needs_exact()).or(self.report.as_ref().map(|_| "--report"))
    }

    pub fn settings(&self, global: &Global, scene: &Scene) -> Settings {
        let mut settings = self.method.settings(global, scene, Method::Exact);
        if self.flag_that_needs_exact().is_some() {
            settings.method = Method::Exact;
        }
        settings
    }

    /// Refuses flags that contradict each other.
    pub fn check(&self) -> Result<()> {
        if self.to.is_some() {
            // With both ends given, no scene can mend a span that is backwards or too long.
            let mut span = Options::default();
            (span.from, span.to, span.fps) = (self.from, self.to, self.fps);
            Scan::new(&Scene::default(), &span)?;
        }
        if let Some(flag) = self.flag_that_needs_exact() {
            self.method.allow_exact(flag)?;
            ensure!(
                !self.method.no_contacts,
                "{flag} cannot be used with --no-contacts"
            );
        }
        Ok(())
    }

    /// Refuses a glob that matches nothing in any scene: a slip there would pass for a clean scan.
    pub fn check_globs(&self, inputs: &Inputs) -> Result<()> {
        if inputs.scenes().next().is_none() {
            return Ok(());
        }
        let hidden = inputs.hide_error.clone().map_or(Ok(()), Err);
        let checked = hidden.and_then(|()| self.options().check_patterns(inputs.scenes()));
        let names = self.inputs.iter().map(|path| path.to_string_lossy());
        checked.with_context(|| names.collect::<Vec<_>>().join(", "))
    }
}

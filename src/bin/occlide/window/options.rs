//! The window's flags.

use std::path::PathBuf;

use anyhow::ensure;
use clap::{ArgAction, value_parser};
use occlide::scan::Options;
use occlide::{Axes, Camera, limits};

use super::tool::Tool;
use crate::args::{self, MeasureArgs, MethodArgs};
use crate::scan::FilterArgs;
use crate::window::scene::{Lesson, QuerySwitches, Source};

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[group(id = "window")]
#[command(next_help_heading = "Window options")]
pub struct Args {
    /// One scene file or project file, or one or more model files [default: the built-in duel]
    #[arg(value_name = "INPUT", help_heading = "Arguments")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    pub method: MethodArgs,
    /// Sweep from the frame before, and draw its trail and first touch
    #[arg(long)]
    swept: bool,
    #[command(flatten)]
    measures: MeasureArgs,
    /// Tint the buried surface of each collision, and show its volume
    #[arg(long)]
    volume: bool,
    /// Draw a short move that parts each collision, while the scene stands still
    #[arg(long)]
    separate: bool,
    /// As --separate, with the move kept within these axes, such as xz or y
    #[arg(long, value_name = "AXES", value_parser = crate::check::axes)]
    separate_along: Option<Axes>,
    /// Open this scene of the file, counting from 1
    #[arg(long, value_name = "N", requires = "inputs", value_parser = value_parser!(u32).range(1..))]
    scene: Option<u32>,
    /// Open this scan of a project file, counting from 1
    #[arg(long, value_name = "N", requires = "inputs", value_parser = value_parser!(u32).range(1..))]
    project_scan: Option<u32>,
    /// Open a lesson
    #[arg(long, value_name = "NAME", conflicts_with_all = ["inputs", "crowd"])]
    lesson: Option<Lesson>,
    /// Open a walking crowd of this many, made of the input's actors
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=limits::ACTORS as i64))]
    crowd: Option<u32>,
    /// Play this clip on each actor that has it
    #[arg(long, value_name = "NAME_OR_INDEX")]
    pub clip: Option<String>,
    /// Open paused, this long after each actor's own time
    #[arg(long, value_name = "SECONDS", value_parser = args::finite, allow_negative_numbers = true)]
    pub time: Option<f64>,
    /// Stand each actor this share of the way to its `until`, as a scan has it in some frame
    #[arg(long, value_name = "SHARE", value_parser = args::finite)]
    pub travelled: Option<f64>,
    /// Look closely at this point
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    pub focus: Option<[f64; 3]>,
    /// Look from this eye at this target, as a picture of scan's report does
    #[arg(long, value_name = "X,Y,Z,TX,TY,TZ[,FOV]", value_parser = camera, allow_hyphen_values = true,
        conflicts_with = "focus")]
    pub camera: Option<Camera>,
    /// Test with exact, each actor against itself too, and mark where parts cross
    #[arg(long = "self")]
    pub self_test: bool,
    #[command(flatten)]
    filters: FilterArgs,
    /// Mark only the crossing of these two parts of an actor, or of a part and `floor`
    #[arg(long, num_args = 2, value_names = ["PART", "PART"], action = ArgAction::Set)]
    pub mark: Vec<String>,
    /// Scan for clipping, and go to the worst clash
    #[arg(long, conflicts_with_all = ["crowd", "review"])]
    pub scan: bool,
    /// Review what `scan --json` wrote about these inputs
    #[arg(long, value_name = "FILE.json", conflicts_with = "crowd")]
    pub review: Option<PathBuf>,
    /// Compare the review with this baseline, and accept clashes into it [default: INPUT's name, ending in .baseline.jsonl]
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Open this panel
    #[arg(long, value_name = "NAME")]
    pub panel: Option<Tool>,
    /// End after this many frames. Each is one step of the scene, however long it takes
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub frames: Option<u64>,
    /// The timeline's frames in a second [default: 30], and the steps that --frames takes in one [default: 60]
    #[arg(long, value_name = "N", value_parser = args::positive)]
    fps: Option<f64>,
    /// With --frames, save each frame as DIR/00001.png and so on
    #[arg(long, value_name = "DIR", requires = "frames")]
    pub record: Option<PathBuf>,
    /// Save the last frame
    #[arg(long, value_name = "FILE.png")]
    pub screenshot: Option<PathBuf>,
    /// Wait for each result before the next frame, to see what the ring saves
    #[arg(long)]
    pub blocking: bool,
    /// Write CPU and GPU spans, for https://ui.perfetto.dev
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
}

impl Args {
    /// A frame's share of the scene's time, with `--frames` or without a display.
    pub fn frame_seconds(&self) -> f64 {
        1.0 / self.fps.unwrap_or(60.0)
    }

    /// The rules by which crossings are marked.
    pub fn scan_options(&self) -> Options {
        let mut options = Options::default();
        self.filters.apply(&mut options);
        options.fps = self.fps.unwrap_or(options.fps);
        (options.within_actors, options.swept) = (self.self_test, self.swept);
        options
    }

    /// A flag that needs to know which triangles cross, which only `exact` finds.
    pub fn flag_that_needs_crossings(&self) -> Option<&'static str> {
        let mut options = self.scan_options();
        options.swept = false;
        let flags = [
            ("--mark", !self.mark.is_empty()),
            ("--scan", self.scan),
            ("--review", self.review.is_some()),
        ];
        let own = (flags.into_iter()).find_map(|(flag, is_given)| is_given.then_some(flag));
        options.needs_exact().or(own)
    }

    /// The switches that the flags turn on.
    pub fn questions(&self) -> QuerySwitches {
        QuerySwitches {
            is_swept: self.swept,
            measures: self.measures,
            volume: self.volume,
            separation: (self.separate_along).or(self.separate.then_some(Axes::All)),
        }
    }

    /// One of those flags. Only `exact` answers them.
    pub fn flag_of_a_question(&self) -> Option<&'static str> {
        let flags = [
            ("--swept", self.swept),
            ("--volume", self.volume),
            ("--separate-along", self.separate_along.is_some()),
            ("--separate", self.separate),
        ];
        let own = (flags.into_iter()).find_map(|(flag, is_given)| is_given.then_some(flag));
        self.measures.flag().or(own)
    }

    /// What to open first.
    pub fn source(&self) -> anyhow::Result<Source> {
        let source = match self.lesson {
            Some(lesson) => Source::Lesson(lesson),
            None if self.inputs.is_empty() => Source::Duel,
            None => Source::Files {
                paths: self.inputs.clone(),
                scene: self.scene.map_or(0, |number| number as usize - 1),
                project: None,
            },
        };
        let source =
            source.or_project_scan(self.project_scan.map_or(0, |number| number as usize - 1))?;
        let has_options = self.self_test
            || self.swept
            || self.fps.is_some()
            || self.filters != FilterArgs::default();
        match source.project() {
            Some(project) => ensure!(
                !has_options,
                "{} has the scan's options, so --self, --swept, --fps and the filters cannot be given too",
                project.path.display()
            ),
            None => ensure!(
                self.project_scan.is_none(),
                "--project-scan needs a project file"
            ),
        }
        Ok(match self.crowd {
            Some(count) => Source::Crowd(count as usize, source.into()),
            None => source,
        })
    }
}

fn numbers(text: &str) -> Result<Vec<f64>, String> {
    let numbers = text.split(',').map(|number| args::finite(number.trim()));
    numbers.collect()
}

fn point(text: &str) -> Result<[f64; 3], String> {
    (numbers(text)?.try_into()).map_err(|_| "it must be three numbers, such as 0,1.5,0".into())
}

fn camera(text: &str) -> Result<Camera, String> {
    let (eye, target, fov) = match numbers(text)?[..] {
        [x, y, z, tx, ty, tz] => ([x, y, z], [tx, ty, tz], Camera::default().fov),
        [x, y, z, tx, ty, tz, fov] => ([x, y, z], [tx, ty, tz], fov),
        _ => return Err("it must be six or seven numbers, such as 0,1.5,3,0,1.5,0,30".into()),
    };
    if eye == target {
        return Err("the eye cannot be at the target".into());
    }
    if !(fov > 0.0 && fov < 180.0) {
        return Err("the field of view must be between 0 and 180 degrees".into());
    }
    Ok(Camera::new(eye, target, fov, 1.0))
}

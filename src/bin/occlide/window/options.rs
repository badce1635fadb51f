//! The window's flags.

use std::path::PathBuf;

use clap::value_parser;
use occlide::limits;
use occlide::scan::Distance;

use super::lessons::Lesson;
use super::source::Source;
use super::tool::Tool;
use crate::args::{self, MeasureArgs, MethodArgs};

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[group(id = "window")]
#[command(next_help_heading = "Window options")]
pub struct Args {
    /// One scene file, or one or more model files [default: the built-in duel]
    #[arg(value_name = "INPUT", help_heading = "Arguments")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    pub method: MethodArgs,
    /// Sweep the last 1/30 s, and draw its trail and first touch
    #[arg(long)]
    pub swept: bool,
    #[command(flatten)]
    pub measures: MeasureArgs,
    /// Open this scene of the file, counting from 1
    #[arg(long, value_name = "N", requires = "inputs", value_parser = value_parser!(u32).range(1..))]
    scene: Option<u32>,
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
    /// Look closely at this point
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    pub focus: Option<[f64; 3]>,
    /// Test with exact, each actor against itself too, and draw where triangles cross
    #[arg(long = "self", conflicts_with = "method")]
    pub self_test: bool,
    /// With --self, how far from a joint its crease may reach, as in scan [default: 15%]
    #[arg(long, value_name = "DISTANCE", requires = "self_test")]
    pub near: Option<Distance>,
    /// Open this panel
    #[arg(long, value_name = "NAME")]
    pub panel: Option<Tool>,
    /// End after this many frames. Each is one step of the scene, however long it takes
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub frames: Option<u64>,
    /// With --frames, the steps in a second of the scene [default: 60]
    #[arg(long, value_name = "N", requires = "frames", value_parser = args::positive)]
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

    /// What to open first.
    pub fn source(&self) -> Source {
        let source = match self.lesson {
            Some(lesson) => Source::Lesson(lesson),
            None if self.inputs.is_empty() => Source::Duel,
            None => Source::Files {
                paths: self.inputs.clone(),
                scene: self.scene.map_or(0, |number| number as usize - 1),
            },
        };
        match self.crowd {
            Some(count) => Source::Crowd(count as usize, source.into()),
            None => source,
        }
    }
}

fn point(text: &str) -> Result<[f64; 3], String> {
    let numbers = text.split(',').map(|number| args::finite(number.trim()));
    let numbers: Vec<_> = numbers.collect::<Result<_, _>>()?;
    (numbers.try_into()).map_err(|_| "it must be three numbers, such as 0,1.5,0".into())
}

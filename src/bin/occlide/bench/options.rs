//! The benchmark's flags.

use std::path::PathBuf;

use crate::args::{self, MeasureArgs, MethodArgs};

pub const MOST_FRAMES: u64 = 1_000_000;

#[derive(Debug, clap::Args)]
#[group(id = "bench")]
pub struct Args {
    /// One scene file, or one or more model files
    #[arg(required = true, value_name = "INPUT")]
    pub(super) inputs: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) method: MethodArgs,
    /// Sweep each frame from the one before
    #[arg(long)]
    pub(super) swept: bool,
    #[command(flatten)]
    pub(super) measures: MeasureArgs,
    /// How many frames to time [default: all of the longest clip, and at least 200]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_FRAMES))]
    pub(super) frames: Option<u64>,
    /// In the latency run, wait for each result before the next frame
    #[arg(long)]
    pub(super) blocking: bool,
    /// In the latency run, start this many frames a second, as a game would [default: flat out]
    #[arg(long, value_name = "HZ", value_parser = rate, allow_negative_numbers = true)]
    pub(super) rate: Option<f64>,
    /// Write the latency run's CPU and GPU spans, for https://ui.perfetto.dev
    #[arg(long, value_name = "FILE")]
    pub(super) trace: Option<PathBuf>,
    /// Capture the busiest moment with RenderDoc
    #[arg(long, value_name = "FILE.rdc")]
    pub(super) capture: Option<PathBuf>,
    /// Print one line of JSON
    #[arg(long)]
    pub(super) json: bool,
}

fn rate(text: &str) -> Result<f64, String> {
    let rate = Some(args::positive(text)?).filter(|&rate| rate >= 1.0);
    rate.ok_or("it must be at least 1".into())
}

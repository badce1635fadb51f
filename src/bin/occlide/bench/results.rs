//! What a benchmark found, as JSON and as a table.

use anyhow::Result;
use occlide::scene::{Extras, Scene};
use occlide::{Method, World};
use serde::{Serialize, Serializer};

use super::options::Args;
use super::playback::Samples;
use crate::stage_times::StageMeans;
use crate::terminal::{self, count};

#[derive(Serialize)]
pub struct BenchResults {
    extras: Extras,
    device: String,
    method: Method,
    swept: bool,
    within: Option<f32>,
    depth: bool,
    actors: usize,
    frames: usize,
    frames_with_pairs: usize,
    /// Frames of the timed run that left a pair or a probe untested.
    incomplete_frames: usize,
    /// A whole frame, from posing to report, with one frame in flight.
    ms: Statistics,
    gpu_ms: StageMeans,
    latency: LatencyRun,
}

#[derive(Serialize)]
struct LatencyRun {
    frames: Statistics,
    ms: Statistics,
    frames_in_flight: usize,
    blocking: bool,
    rate: Option<f64>,
    cpu_ms: Statistics,
    stall_ms: Statistics,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
struct Statistics {
    #[serde(serialize_with = "as_short_number")]
    median: f64,
    #[serde(serialize_with = "as_short_number")]
    p99: f64,
    #[serde(serialize_with = "as_short_number")]
    mean: f64,
}

impl Statistics {
    /// Percentiles are by nearest rank, so each is one of the samples. There must be a sample.
    fn of(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        let percentile = |percent: usize| samples[(samples.len() * percent).div_ceil(100) - 1];
        Self {
            median: percentile(50),
            p99: percentile(99),
            mean: samples.iter().sum::<f64>() / samples.len() as f64,
        }
    }
}

impl BenchResults {
    pub fn new(
        world: &World,
        scene: &Scene,
        args: &Args,
        frames_in_flight: usize,
        serial: Samples,
        pipelined: Samples,
    ) -> Self {
        let frames = serial.frame_ms.len();
        if serial.incomplete_frames > 0 {
            let frames = count(serial.incomplete_frames, "frame", "frames");
            log::warn!("{frames} left something untested, and did less work than the rest");
        }
        if serial.frames_with_pairs == 0 && scene.probes.is_empty() {
            log::warn!("no two actors came near each other, so these frames tested nothing");
        }
        Self {
            extras: scene.file.extras.clone(),
            device: world.device_name().into(),
            method: world.settings().method,
            swept: args.swept,
            within: args.measures.within,
            depth: args.measures.depth,
            actors: scene.actors.len(),
            frames,
            frames_with_pairs: serial.frames_with_pairs,
            incomplete_frames: serial.incomplete_frames,
            ms: Statistics::of(serial.frame_ms),
            gpu_ms: pipelined.stages,
            latency: LatencyRun {
                frames: Statistics::of(pipelined.latency_frames),
                ms: Statistics::of(pipelined.latency_ms),
                frames_in_flight,
                blocking: args.blocking,
                rate: args.rate,
                cpu_ms: Statistics::of(pipelined.frame_ms),
                stall_ms: Statistics::of(pipelined.stall_ms),
            },
        }
    }

    pub fn print(&self) -> Result<()> {
        let latency = &self.latency;
        let swept = if self.swept { ", swept" } else { "" };
        let within = (self.within).map_or(String::new(), |margin| format!(", within {margin}"));
        let depth = if self.depth { ", with depth" } else { "" };
        terminal::print(format!(
            "{}{swept}{within}{depth}, {}, {} ({} with overlapping boxes), on {}",
            self.method,
            count(self.actors, "actor", "actors"),
            count(self.frames, "frame", "frames"),
            self.frames_with_pairs,
            self.device
        ))?;
        let print = |title: &str, rows: &[(&str, Statistics)]| {
            let rows = rows
                .iter()
                .map(|&(name, Statistics { median, p99, mean })| {
                    let [median, p99, mean] =
                        [median, p99, mean].map(|value| format!("{value:9.2}"));
                    [format!("{name:34}"), median, p99, mean]
                });
            terminal::print("")?;
            terminal::print_table([title, ">Median", ">99th", ">Mean"], rows)
        };
        print("One frame at a time", &[("whole frame, ms", self.ms)])?;
        let frames = count(latency.frames_in_flight, "frame", "frames");
        let ring = match latency.blocking {
            true => "Blocking".into(),
            false => format!("{frames} in flight"),
        };
        let rate = (latency.rate).map_or("flat out".into(), |rate| format!("at {rate} Hz"));
        print(
            &format!("{ring}, {rate}"),
            &[
                ("latency, frames", latency.frames),
                ("latency, ms", latency.ms),
                ("CPU time of a frame, ms", latency.cpu_ms),
                ("of which waiting for the GPU, ms", latency.stall_ms),
            ],
        )?;
        terminal::print("")?;
        let stages = (self.gpu_ms.milliseconds())
            .map(|(name, mean)| [format!("{name:56}"), format!("{mean:9.2}")]);
        terminal::print_table(["GPU stage, ms", ">Mean"], stages)
    }
}

/// A count of frames is written as a whole number.
fn as_short_number<S: Serializer>(&number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if number.fract() == 0.0 {
        serializer.serialize_u64(number as u64)
    } else {
        serializer.serialize_f32(number as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::Statistics;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let spread = Statistics::of((1..=200).rev().map(f64::from).collect());
        assert_eq!(
            (spread.median, spread.p99, spread.mean),
            (100.0, 198.0, 100.5)
        );
        assert_eq!(Statistics::of(vec![7.0]).p99, 7.0);
    }
}

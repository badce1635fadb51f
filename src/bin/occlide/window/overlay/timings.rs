//! The last few hundred frames' times and latencies.

use std::collections::VecDeque;
use std::time::Duration;

use occlide::Report;

pub const KEPT_FRAMES: usize = 300;

/// The latest values of one measure, oldest first.
#[derive(Clone, Debug, Default)]
pub struct Series(pub VecDeque<f64>);

impl Series {
    pub fn push(&mut self, value: f64) {
        if self.0.len() == KEPT_FRAMES {
            self.0.pop_front();
        }
        self.0.push_back(value);
    }

    pub fn push_ms(&mut self, time: Duration) {
        self.push(time.as_secs_f64() * 1e3);
    }

    /// The median and the 99th percentile, by nearest rank.
    pub fn spread(&self) -> Option<[f64; 2]> {
        let mut sorted = Vec::from(self.0.clone());
        sorted.sort_by(f64::total_cmp);
        let at = |percent: usize| sorted[(sorted.len() * percent).div_ceil(100) - 1];
        (!sorted.is_empty()).then(|| [50, 99].map(at))
    }
}

#[derive(Debug, Default)]
pub struct Timings {
    /// From one frame's start to the next one's.
    pub frame_ms: Series,
    /// How long the CPU waited for each result, with `--blocking`.
    pub stall_ms: Series,
    pub latency_frames: Series,
    pub latency_ms: Series,
    /// The GPU's time for each stage, in the order in which they first ran.
    pub stages: Vec<(&'static str, Series)>,
}

impl Timings {
    pub fn add_report(&mut self, report: &Report) {
        self.latency_frames.push(report.latency().frames as f64);
        self.latency_ms.push_ms(report.latency().time);
        if report.stages().is_empty() {
            return;
        }
        for stage in report.stages() {
            if self.stages.iter().all(|(name, _)| *name != stage.name) {
                self.stages.push((stage.name, Series::default()));
            }
        }
        for (name, series) in &mut self.stages {
            let runs = report.stages().iter().filter(|stage| stage.name == *name);
            series.push_ms(runs.map(|stage| stage.duration).sum());
        }
    }
}

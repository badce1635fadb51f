//! The GPU's time in each stage of a frame, as a mean over a run.

use std::time::Duration;

use occlide::StageTime;
use serde::{Serialize, Serializer};

/// Serialised, it is an object with each stage's mean.
#[derive(Default)]
pub struct StageMeans {
    /// In the order of a frame.
    totals: Vec<(&'static str, Duration)>,
    frames: usize,
}

impl StageMeans {
    /// An idle frame has few stages, so one that is new goes after the stage that ran before it.
    pub fn add_frame(&mut self, stages: &[StageTime]) {
        self.frames += 1;
        let totals = &mut self.totals;
        let mut next = 0;
        for stage in stages {
            let index = totals.iter().position(|&(name, _)| name == stage.name);
            if index.is_none() {
                totals.insert(next, (stage.name, Duration::ZERO));
            }
            let index = index.unwrap_or(next);
            totals[index].1 += stage.duration;
            next = next.max(index + 1);
        }
    }

    pub fn milliseconds(&self) -> impl Iterator<Item = (&'static str, f32)> {
        let mean = |total: Duration| total.as_secs_f32() * 1e3 / self.frames as f32;
        (self.totals.iter()).map(move |&(name, total)| (name, mean(total)))
    }
}

impl Serialize for StageMeans {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.milliseconds())
    }
}

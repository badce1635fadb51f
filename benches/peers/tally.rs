//! The contenders, and the sums over each one's timed frames.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::time::Duration;

use clap::ValueEnum;
use occlide::StageTime;

/// In the order that they run. The rest are compared with the first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum Contender {
    /// Yes or no alone
    Exact,
    /// The default settings, with contacts and containment
    ExactDefault,
    /// parry3d's yes or no
    Parry,
    /// Embree's yes or no; runs only when named, and needs Embree 3 installed
    Embree,
    /// Depth tests in fitted views
    Fitted,
    /// Depth tests as published; runs on a crowd only when named
    Basic,
}

impl fmt::Display for Contender {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

/// Indices into a scene's actors.
pub type Pairs = BTreeSet<(usize, usize)>;

pub struct Frame {
    /// From posing to the answer.
    pub time: Duration,
    pub collisions: Pairs,
    pub stages: Vec<StageTime>,
}

#[derive(Default)]
pub struct Tally {
    frames: u32,
    time: Duration,
    stages: BTreeMap<&'static str, Duration>,
    collisions: usize,
    /// How many of `exact`'s collisions it misses, and how many it adds.
    differences: Option<(usize, usize)>,
}

impl Tally {
    /// `exact` holds what that contender found in the same frame, if it has run.
    pub fn add(&mut self, frame: &Frame, exact: Option<&Pairs>) {
        self.frames += 1;
        self.time += frame.time;
        self.collisions += frame.collisions.len();
        for stage in &frame.stages {
            *self.stages.entry(stage.name).or_default() += stage.duration;
        }
        if let Some(exact) = exact {
            let (missed, added) = self.differences.get_or_insert_default();
            *missed += exact.difference(&frame.collisions).count();
            *added += frame.collisions.difference(exact).count();
        }
    }

    fn mean_ms(&self, total: Duration) -> f64 {
        total.as_secs_f64() * 1e3 / f64::from(self.frames)
    }
}

/// The last line is JSON, with each contender's mean milliseconds a frame, or null if it has not run.
pub fn print(tallies: &BTreeMap<Contender, Tally>) {
    for (contender, tally) in tallies {
        let Tally {
            frames, collisions, ..
        } = tally;
        let mean = tally.mean_ms(tally.time);
        print!(
            "{contender:13} {mean:9.3} ms a frame over {frames} frames; {collisions} collisions"
        );
        if let Some((missed, added)) = tally.differences {
            print!("; beside exact it misses {missed} and adds {added}");
        }
        println!();
        for (stage, &total) in &tally.stages {
            println!("{:23.3} ms {stage}", tally.mean_ms(total));
        }
        if !tally.stages.is_empty() {
            let rest = tally.time.saturating_sub(tally.stages.values().sum());
            println!("{:23.3} ms outside the GPU's stages", tally.mean_ms(rest));
        }
    }
    let means = Contender::value_variants().iter().map(|contender| {
        let mean = tallies
            .get(contender)
            .map(|tally| tally.mean_ms(tally.time));
        (contender.to_string(), mean)
    });
    println!("{}", serde_json::Value::from_iter(means));
}

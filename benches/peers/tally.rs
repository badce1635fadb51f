//! The contenders, and the sums over each one's timed frames.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::time::Duration;

use clap::ValueEnum;
use occlide::StageTime;

/// In the order that they run.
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
    /// The default settings, swept from the frame before
    Swept,
    /// The default settings, at eight instants since the frame before
    Instants,
    /// The default settings, and distances within 5 cm
    Within,
    /// parry3d's yes or no, and its closest points within 5 cm
    ParryWithin,
    /// The default settings, and depth
    Depth,
    /// The default settings, and volume
    Volume,
}

impl Contender {
    /// Whether it asks when, how near, how deep or how much. Those run only on request.
    pub fn asks_more(self) -> bool {
        self >= Self::Swept
    }

    /// The one that its answers are compared with.
    pub fn reference(self) -> Self {
        match self {
            Self::Instants => Self::Swept,
            Self::ParryWithin => Self::Within,
            _ if self.asks_more() => Self::ExactDefault,
            _ => Self::Exact,
        }
    }

    /// Within this distance, in scene units, it measures the pairs that are apart.
    pub fn margin(self) -> f32 {
        match self {
            Self::Within | Self::ParryWithin => 0.05,
            _ => 0.0,
        }
    }
}

impl fmt::Display for Contender {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

/// Indices into a scene's actors.
pub type Pairs = BTreeSet<(usize, usize)>;

#[derive(Default)]
pub struct Frame {
    /// From posing to the answer.
    pub time: Duration,
    pub collisions: Pairs,
    /// Of the pairs that are apart, but within the margin.
    pub distances: BTreeMap<(usize, usize), f64>,
    pub stages: Vec<StageTime>,
}

#[derive(Default)]
pub struct Tally {
    frames: u32,
    time: Duration,
    stages: BTreeMap<&'static str, Duration>,
    collisions: usize,
    near_pairs: usize,
    /// Another contender, how many of its collisions this one misses, and how many it adds.
    differences: Option<(Contender, usize, usize)>,
    /// The most by which a distance differs from that contender's.
    distance_error: Option<f64>,
}

impl Tally {
    /// `other` is what another contender found in the same frame, if it has run.
    pub fn add(&mut self, frame: &Frame, other: Option<(Contender, &Frame)>) {
        self.near_pairs += frame.distances.len();
        self.frames += 1;
        self.time += frame.time;
        self.collisions += frame.collisions.len();
        for stage in &frame.stages {
            *self.stages.entry(stage.name).or_default() += stage.duration;
        }
        if let Some((contender, other)) = other {
            let (_, missed, added) = self.differences.get_or_insert((contender, 0, 0));
            *missed += other.collisions.difference(&frame.collisions).count();
            *added += frame.collisions.difference(&other.collisions).count();
            let errors = (frame.distances.iter())
                .filter_map(|(pair, own)| Some((other.distances.get(pair)? - own).abs()));
            self.distance_error = errors.chain(self.distance_error).reduce(f64::max);
        }
    }

    /// The mean of what is left of a frame without the GPU's stages, if those were timed.
    fn outside_gpu_ms(&self) -> Option<f64> {
        let rest = self.time.saturating_sub(self.stages.values().sum());
        (!self.stages.is_empty()).then(|| self.mean_ms(rest))
    }

    fn mean_ms(&self, total: Duration) -> f64 {
        total.as_secs_f64() * 1e3 / f64::from(self.frames)
    }
}

/// The last line is JSON, with each contender's mean milliseconds a frame, or null if it has not run.
/// Those that ask more are left out unless they have. With `stages` it has `outside_gpu`, of `exact_default`.
pub fn print(tallies: &BTreeMap<Contender, Tally>, stages: bool) {
    for (contender, tally) in tallies {
        let Tally {
            frames, collisions, ..
        } = tally;
        let mean = tally.mean_ms(tally.time);
        print!(
            "{contender:13} {mean:9.3} ms a frame over {frames} frames; {collisions} collisions"
        );
        if tally.near_pairs > 0 {
            print!(" and {} near pairs", tally.near_pairs);
        }
        if let Some((other, missed, added)) = tally.differences {
            print!("; beside {other} it misses {missed} and adds {added}");
        }
        if let Some(error) = tally.distance_error {
            print!(", and its distances differ by up to {error:.1e}");
        }
        if let Some(default) = tallies
            .get(&Contender::ExactDefault)
            .filter(|_| contender.asks_more())
        {
            print!(
                "; {:.2} times exact_default",
                mean / default.mean_ms(default.time)
            );
        }
        println!();
        for (stage, &total) in &tally.stages {
            println!("{:23.3} ms {stage}", tally.mean_ms(total));
        }
        if let Some(rest) = tally.outside_gpu_ms() {
            println!("{rest:23.3} ms outside the GPU's stages");
        }
    }
    let listed = (Contender::value_variants().iter())
        .filter(|contender| !contender.asks_more() || tallies.contains_key(contender));
    let means = listed.map(|contender| {
        let mean = tallies
            .get(contender)
            .map(|tally| tally.mean_ms(tally.time));
        (contender.to_string(), mean)
    });
    let default = tallies.get(&Contender::ExactDefault);
    let outside_gpu = stages.then(|| {
        (
            "outside_gpu".into(),
            default.and_then(Tally::outside_gpu_ms),
        )
    });
    println!("{}", serde_json::Value::from_iter(means.chain(outside_gpu)));
}

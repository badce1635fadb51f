//! What a self-test found, as JSON and as text to paste into a bug report.

use std::fmt::Debug;
use std::time::Duration;

use anyhow::Result;
use occlide::Report;
use serde::{Serialize, Serializer};

use super::device::Device;
use super::stage::Way;
use crate::terminal::{self, count};

#[derive(Serialize)]
pub struct Findings {
    version: &'static str,
    #[serde(flatten)]
    device: Device,
    pub passed: bool,
    checks: Vec<Check>,
    pub timings: Vec<Timing>,
    pub seconds: f32,
}

#[derive(Serialize)]
struct Check {
    method: &'static str,
    name: &'static str,
    fault: Option<String>,
}

/// Means over the frames of a crowd, each timed from posing to report.
#[derive(Serialize)]
pub struct Timing {
    method: &'static str,
    actors: usize,
    collisions: usize,
    ms: f32,
    #[serde(serialize_with = "as_object")]
    gpu_ms: Vec<(&'static str, f32)>,
}

/// Says what is wrong, unless what was found is what was wanted.
pub fn expect<T: PartialEq + Debug>(what: &str, found: T, wanted: T) -> Result<(), String> {
    let fault = || format!("{what} is {found:?}, not {wanted:?}");
    (found == wanted).then_some(()).ok_or_else(fault)
}

impl Timing {
    pub fn new(way: Way, actors: usize, time: Duration, reports: &[Report]) -> Self {
        let share_ms = |time: Duration| time.as_secs_f32() * 1e3 / reports.len() as f32;
        let mut gpu_ms: Vec<(&str, f32)> = Vec::new();
        for stage in reports.iter().flat_map(Report::stages) {
            match gpu_ms.iter_mut().find(|(name, _)| *name == stage.name) {
                Some((_, mean)) => *mean += share_ms(stage.duration),
                None => gpu_ms.push((stage.name, share_ms(stage.duration))),
            }
        }
        Self {
            method: way.name(),
            actors,
            collisions: reports.iter().flat_map(Report::collisions).count() / reports.len(),
            ms: share_ms(time),
            gpu_ms,
        }
    }
}

impl Findings {
    pub fn new(device: Device) -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION"),
            device,
            passed: true,
            checks: Vec::new(),
            timings: Vec::new(),
            seconds: 0.0,
        }
    }

    pub fn add_check(&mut self, way: Way, name: &'static str, outcome: Result<(), String>) {
        self.passed &= outcome.is_ok();
        self.checks.push(Check {
            method: way.name(),
            name,
            fault: outcome.err(),
        });
    }

    pub fn print(&self) -> Result<()> {
        terminal::print(format!("occlide {} selftest", self.version))?;
        self.device.print()?;

        let rows = Way::ALL.map(|way| {
            let checks = self
                .checks
                .iter()
                .filter(|check| check.method == way.name());
            let wrong = checks.clone().filter(|check| check.fault.is_some());
            [
                way.name().into(),
                checks.count().to_string(),
                wrong.count().to_string(),
            ]
        });
        terminal::print("")?;
        terminal::print_table(["Method", ">Checks", ">Wrong"], rows)?;

        for timing in &self.timings {
            let Timing {
                method, actors, ms, ..
            } = timing;
            let collisions = count(timing.collisions, "collision", "collisions");
            terminal::print("")?;
            terminal::print(format!(
                "{method}: {actors} actors, {collisions}, {ms:.2} ms a frame"
            ))?;
            let stages =
                (timing.gpu_ms.iter()).map(|(name, ms)| [name.to_string(), format!("{ms:.3}")]);
            terminal::print_table(["GPU stage", ">ms"], stages)?;
        }

        terminal::print("")?;
        for Check {
            method,
            name,
            fault,
        } in &self.checks
        {
            if let Some(fault) = fault {
                terminal::print(format!("wrong: {method}: {name}: {fault}"))?;
            }
        }
        let verdict = if self.passed {
            "All is right"
        } else {
            "Some answers are wrong"
        };
        terminal::print(format!("{verdict}, after {:.1} s.", self.seconds))
    }
}

fn as_object<S: Serializer>(pairs: &[(&str, f32)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().copied())
}

//! What a self-test found, as JSON and as text to paste into a bug report.

use std::fmt::Debug;
use std::time::Duration;

use anyhow::Result;
use occlide::{Report, Verdict};
use serde::Serialize;

use super::device::Device;
use super::fixture::Mode;
use crate::stage_times::StageMeans;
use crate::terminal::{self, count};

#[derive(Serialize)]
pub struct SelfTestResults {
    version: &'static str,
    #[serde(flatten)]
    device: Device,
    pub passed: bool,
    checks: Vec<Check>,
    pub timings: Vec<CrowdTiming>,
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
pub struct CrowdTiming {
    method: &'static str,
    actors: usize,
    collisions: usize,
    ms: f32,
    gpu_ms: StageMeans,
}

/// Says what is wrong, unless what was found is what was wanted.
pub fn expect<T: PartialEq + Debug>(what: &str, found: T, wanted: T) -> Result<(), String> {
    let fault = format!("{what} is {found:?}, not {wanted:?}");
    fault_unless(found == wanted, fault)
}

pub fn expect_that(claim: &str, holds: bool) -> Result<(), String> {
    expect(&format!("whether {claim}"), holds, true)
}

/// Gives the fault, unless all is right.
pub fn fault_unless(is_right: bool, fault: String) -> Result<(), String> {
    if is_right { Ok(()) } else { Err(fault) }
}

pub fn verdict_if(collides: bool) -> Verdict {
    match collides {
        true => Verdict::Colliding,
        false => Verdict::Separate,
    }
}

impl CrowdTiming {
    pub fn new(mode: Mode, actors: usize, time: Duration, reports: &[Report]) -> Self {
        let mut gpu_ms = StageMeans::default();
        reports
            .iter()
            .for_each(|one| gpu_ms.add_frame(one.stages()));
        Self {
            method: mode.name(),
            actors,
            collisions: reports.iter().flat_map(Report::collisions).count() / reports.len(),
            ms: time.as_secs_f32() * 1e3 / reports.len() as f32,
            gpu_ms,
        }
    }
}

impl SelfTestResults {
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

    pub fn add_check(&mut self, mode: Mode, name: &'static str, outcome: Result<(), String>) {
        self.passed &= outcome.is_ok();
        self.checks.push(Check {
            method: mode.name(),
            name,
            fault: outcome.err(),
        });
    }

    pub fn print(&self) -> Result<()> {
        terminal::print(format!("occlide {} selftest", self.version))?;
        self.device.print()?;

        let rows = Mode::ALL.map(|mode| {
            let checks = self
                .checks
                .iter()
                .filter(|check| check.method == mode.name());
            let wrong = checks.clone().filter(|check| check.fault.is_some());
            [
                mode.name().into(),
                checks.count().to_string(),
                wrong.count().to_string(),
            ]
        });
        terminal::print("")?;
        terminal::print_table(["Method", ">Checks", ">Wrong"], rows)?;

        for timing in &self.timings {
            let (method, actors, ms) = (timing.method, timing.actors, timing.ms);
            let collisions = count(timing.collisions, "collision", "collisions");
            terminal::print("")?;
            terminal::print(format!(
                "{method}: {actors} actors, {collisions}, {ms:.2} ms a frame"
            ))?;
            let stages = (timing.gpu_ms.milliseconds())
                .map(|(name, ms)| [name.to_string(), format!("{ms:.3}")]);
            terminal::print_table(["GPU stage", ">ms"], stages)?;
        }

        terminal::print("")?;
        for check in &self.checks {
            if let Some(fault) = &check.fault {
                terminal::print(format!("wrong: {}: {}: {fault}", check.method, check.name))?;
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

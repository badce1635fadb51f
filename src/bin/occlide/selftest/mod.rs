//! `occlide selftest`: checks and times every method on this device, from built-in data alone.

mod cases;
mod crowd;
mod device;
mod findings;
mod measures;
mod probes;
mod self_collision;
mod shapes;
mod stage;

use std::time::Instant;

use anyhow::Result;
use occlide::World;

use self::device::Device;
use self::findings::Findings;
use self::stage::Stage;
use crate::args::Global;
use crate::runner::Outcome;
use crate::terminal;

#[derive(Debug, clap::Args)]
#[group(id = "selftest")]
pub struct Args {
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    /// Leave out the kernels whose labels hold this text, to see the self-test fail
    #[arg(long, value_name = "TEXT", hide = true)]
    skip_kernel: Option<String>,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let start = Instant::now();
    let mut stage = Stage::new(World::new(global.config())?)?;
    occlide::unstable::diagnostics(stage.world.settings_mut()).skipped_kernel =
        args.skip_kernel.clone();
    let mut findings = Findings::new(Device::of(&stage.world)?);
    cases::check(&mut stage, &mut findings)?;
    probes::check(&mut stage, &mut findings)?;
    measures::check_sweeps(&mut stage, &mut findings)?;
    measures::check_distances(&mut stage, &mut findings)?;
    measures::check_depths(&mut stage, &mut findings)?;
    self_collision::check(&mut stage, &mut findings)?;
    crowd::check_balls(&mut stage, &mut findings)?;
    // The speed of wrong answers means nothing.
    if findings.passed {
        crowd::race_and_time(&mut stage, &mut findings)?;
    }
    findings.seconds = start.elapsed().as_secs_f32();
    if args.json {
        terminal::print_json(&findings)?;
    } else {
        findings.print()?;
    }
    // Status 1 means a wrong answer here.
    Ok(if findings.passed {
        Outcome::Clear
    } else {
        Outcome::Colliding
    })
}

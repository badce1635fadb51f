//! `occlide selftest`: checks and times every method on this device, from built-in data alone.

mod cases;
mod crowd;
mod device;
mod fixture;
mod inside;
mod measures;
mod probes;
mod results;
mod self_collision;
mod shapes;

use std::time::Instant;

use anyhow::Result;
use occlide::World;

use self::device::Device;
use self::fixture::Fixture;
use self::results::SelfTestResults;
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
    let mut fixture = Fixture::new(World::new(global.config())?)?;
    occlide::unstable::diagnostics(fixture.world.settings_mut()).skipped_kernel =
        args.skip_kernel.clone();
    let mut results = SelfTestResults::new(Device::of(&fixture.world)?);
    cases::check(&mut fixture, &mut results)?;
    probes::check(&mut fixture, &mut results)?;
    measures::check_sweeps(&mut fixture, &mut results)?;
    measures::check_distances(&mut fixture, &mut results)?;
    measures::check_depths(&mut fixture, &mut results)?;
    measures::check_parts(&mut fixture, &mut results)?;
    inside::check_volumes(&mut fixture, &mut results)?;
    inside::check_signed_distances(&mut fixture, &mut results)?;
    self_collision::check(&mut fixture, &mut results)?;
    crowd::check_balls(&mut fixture, &mut results)?;
    // The speed of wrong answers means nothing.
    if results.passed {
        crowd::check_repeatable_and_time(&mut fixture, &mut results)?;
    }
    results.seconds = start.elapsed().as_secs_f32();
    terminal::json_or_text(args.json, &results, || results.print())?;
    // Status 1 means a wrong answer here.
    Ok(if results.passed {
        Outcome::Clear
    } else {
        Outcome::Colliding
    })
}

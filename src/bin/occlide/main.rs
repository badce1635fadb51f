//! The `occlide` program: the window, and the commands that test scenes without one.

mod args;
mod bench;
mod builtin;
mod capture;
mod check;
mod cli;
mod export;
mod files;
mod fix;
mod info;
mod json_flag;
mod mask;
mod render;
mod runner;
mod scan;
mod selftest;
mod solids;
mod stage_times;
mod terminal;
mod trace;
#[cfg(feature = "demo")]
mod window;

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use clap::error::{ContextKind, ContextValue, ErrorKind};

use crate::cli::{Cli, Command};
use crate::runner::Outcome;

fn main() -> ExitCode {
    terminal::start_logging();
    let mut outcome = run(&parse()).unwrap_or_else(|error| {
        terminal::report_error(&error);
        Outcome::Failed
    });
    // By now the device is destroyed, so the messages about leaks are in too.
    let messages = occlide::unstable::validation_messages().len();
    if messages > 0 {
        log::error!("the Vulkan validation layer gave {messages} messages");
        outcome = Outcome::Failed;
    }
    ExitCode::from(outcome as u8)
}

fn parse() -> Cli {
    Cli::try_parse().unwrap_or_else(|mut error| {
        // A slip in a flag must not leave CI with the last run's results either.
        let words = Vec::from_iter(std::env::args_os());
        let after_flag = words
            .array_windows()
            .find_map(|[flag, path]| (flag == "--junit").then_some(&**path));
        let joined = words
            .iter()
            .find_map(|word| Some(word.to_str()?.strip_prefix("--junit=")?.as_ref()));
        let path = after_flag.or(joined).map(Path::new);
        if let Some(path) = path.filter(|path| error.use_stderr() && path.exists()) {
            scan::record_refusal(path, error.to_string().lines().next().unwrap_or_default());
        }
        // These are what `--json=FILE` and `--project --json FILE` give.
        if let ErrorKind::TooManyValues | ErrorKind::ArgumentConflict = error.kind()
            && let Some(advice) = json_flag::advice()
        {
            let tips = ContextValue::StyledStrs(vec![advice.into()]);
            error.insert(ContextKind::Suggested, tips);
        }
        error.exit()
    })
}

fn run(cli: &Cli) -> Result<Outcome> {
    #[cfg(feature = "demo")]
    anyhow::ensure!(
        cli.command.is_none() || cli.window == window::Args::default(),
        "put a command before its inputs and flags, as in `occlide check scene.json --method basic`"
    );
    match &cli.command {
        Some(Command::Check(args)) => check::run(args, &cli.global),
        Some(Command::Scan(args)) => scan::run(args, &cli.global),
        Some(Command::Fix(args)) => fix::run(args, &cli.global),
        Some(Command::Mask(args)) => mask::run(args, &cli.global),
        Some(Command::Export(args)) => export::run(args, &cli.global),
        Some(Command::Info(args)) => info::run(args, &cli.global),
        Some(Command::Bench(args)) => bench::run(args, &cli.global),
        Some(Command::Selftest(args)) => selftest::run(args, &cli.global),
        #[cfg(feature = "demo")]
        None => window::run(&cli.window, &cli.global),
        #[cfg(not(feature = "demo"))]
        None => anyhow::bail!(
            "the window is not built in: build with the `demo` feature, or see `occlide --help` for the commands"
        ),
    }
}

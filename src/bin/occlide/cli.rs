//! The command line: the window's flags, or one of the commands.

use clap::{Parser, Subcommand};

use crate::args::Global;
use crate::{bench, check, export, fix, info, mask, scan, selftest};

/// Collision detection between skinned, animated meshes, on the GPU.
///
/// Without a command, it opens the window.
#[derive(Debug, Parser)]
#[command(name = "occlide", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[cfg(feature = "demo")]
    #[command(flatten)]
    pub window: crate::window::Args,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Test each scene once
    #[command(after_help = EXIT_STATUS)]
    Check(check::Args),
    /// Test each frame of the animation, and tell where it clips
    #[command(after_help = EXIT_STATUS)]
    Scan(Box<scan::Args>),
    /// Mend what a scan would find by turning joints, and write the mended clips
    #[command(
        after_help = "Exit status: 0 when all that was taken on is mended, 1 when some is left, 2 on any error."
    )]
    Fix(Box<fix::Args>),
    /// Find the skin that an outfit hides in every frame, and write the model without it
    Mask(mask::Args),
    /// Write each scene's triangles, as the GPU skinned them, to an OBJ file
    Export(export::Args),
    /// Show a model's meshes, joints, clips and size
    Info(info::Args),
    /// Time the first scene with its clips running, and measure result latency
    Bench(bench::Args),
    /// Check and time every method on this device, from built-in data alone
    #[command(
        after_help = "Exit status: 0 when all is right, 1 when an answer is wrong, 2 on any error."
    )]
    Selftest(selftest::Args),
}

const EXIT_STATUS: &str =
    "Exit status: 0 when nothing collides, 1 when something does, 2 on any error or untested pair.";

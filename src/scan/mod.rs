//! Finds where an animation clips: each run of frames in which one surface passes through another.
//!
//! ```
//! use occlide::scan::{Options, scan};
//! use occlide::scene::Scene;
//! use occlide::{Config, World};
//!
//! let mut options = Options::default();
//! options.within_actors = true;
//! options.clips = vec!["Clumsy".parse()?];
//! options.fps = 5.0;
//!
//! let mut world = World::new(Config::default())?;
//! let findings = scan(&mut world, &Scene::open("assets/knight.glb")?, &options)?;
//! assert_eq!(findings.clashes[0].bones, [["head", "Sword"]]);
//! # Ok::<(), occlide::Error>(())
//! ```
//!
//! [`Scan`] is the same work in steps, with progress, and [`Baseline`] compares the [`Findings`]
//! with earlier ones. `docs/scanning.md` has the rules.

// A scene is played in `takes`. The `sieve` drops the crossings that do not count, and `runs` joins
// the rest into runs of frames. `scanner` drives the three.

mod baseline;
mod creases;
mod differences;
mod distance;
mod earlier;
mod findings;
mod options;
pub(crate) mod parts;
mod props;
mod runs;
mod scanner;
mod sieve;
mod takes;

pub use baseline::Baseline;
pub use findings::{Clash, Findings, ScannedClip, Standing, Touch};
pub use options::{Distance, Options};
pub use scanner::{Scan, scan};
pub use takes::{Take, TakeClip};

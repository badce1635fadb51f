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
//! [`Scan`] is the same work in steps, with progress. [`Findings::rows`] puts what matters most
//! first, and a [`Baseline`] holds what has been accepted. `docs/scanning.md` has the rules.

// A scene is played in `takes`. The `sieve` drops the crossings that do not count, and the `tracker`
// joins the rest into `runs` of frames. After each take, `ranking` has the `gauge` measure each run's
// `depth` and `visibility`, and `events` groups the runs. `scanner` drives it all.

mod baseline;
mod cpu_skinning;
pub(crate) mod filter;
mod findings;
mod options;
mod rank;
mod reopen;
mod scanner;
mod track;
mod view;

pub use baseline::{Baseline, Changes};
pub use findings::rows::Row;
pub use findings::{Clash, Findings, Growth, ScannedClip, Standing, Touch};
pub use options::game_camera::Viewer;
pub use options::job::Job;
pub use options::project::Project;
pub use options::{Distance, Options};
pub use scanner::{Scan, scan};
pub use track::takes::{Take, TakeClip};
pub use view::View;

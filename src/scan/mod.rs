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
//! [`Scan`] is the same work in steps, with progress, and a [`Job`] scans every scene of some files.
//! [`Findings::rows`] puts what matters most first, and a [`Baseline`] holds what has been accepted.
//! A [`CrossingFilter`] applies a scan's rules to frames of your own. `docs/scanning.md` has the rules.

// `runner` takes each scene of a job to `scanner`, which plays it in takes. In each frame `filter` drops
// the crossings that do not count, and `track` joins the rest into runs of frames. After each take, `rank`
// measures how much of each run a viewer sees. The runs become `findings`, which `baseline` judges and
// `view` finds a camera for.

mod baseline;
pub(crate) mod filter;
pub(crate) mod findings;
pub(crate) mod options;
mod rank;
mod reopen;
mod runner;
mod scanner;
mod self_check;
pub(crate) mod track;
mod view;

pub use baseline::{Baseline, Changes};
pub use filter::CrossingFilter;
pub use filter::subject::Subject;
pub use findings::added_clips::AddedClips;
pub use findings::rows::Row;
pub use findings::{Clash, Findings, Growth, Kind, ScannedClip, SourceFrames, Standing, Touch};
pub use options::game_camera::Viewer;
pub use options::job::Job;
pub use options::project::Project;
pub use options::{Distance, Options};
pub use runner::{LoadedJob, Observer, Scanned};
pub use scanner::{Scan, scan};
pub use track::takes::{Take, TakeClip};
pub use view::View;

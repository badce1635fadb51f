//! Scene files: which models stand where, and in which pose. `docs/scenes.md` has their keys.
//!
//! ```
//! use occlide::scene::Scene;
//! use occlide::{Config, World};
//!
//! let scene = Scene::open("assets/duel.json")?;
//! let mut world = World::new(Config::default())?;
//! let spawned = scene.spawn(&mut world)?;
//! scene.set_time(&mut world, &spawned, 0.5)?;
//! for pair in world.test()?.collisions() {
//!     println!("{:?}", [pair.a, pair.b].map(|id| spawned.index_of(id)));
//! }
//! # Ok::<(), occlide::Error>(())
//! ```
//!
//! A file may hold many scenes. A [`Loader`] reads an [`Entry`] for each, with its [`SceneFile`],
//! and loads that into a [`Scene`], whose models, names and layers are resolved.

pub(crate) mod actor;
pub mod answer;
mod check;
mod links;
pub(crate) mod load;
mod loaded;
pub(crate) mod pattern;
pub(crate) mod read;
mod runner;
pub(crate) mod schema;
mod spawn;
mod sweep;

pub use actor::{Motion, SceneActor};
pub use check::Questions;
pub use load::{Loader, clip_files, holds_only_clips, open_clips};
pub use loaded::Scene;
pub use pattern::Pattern;
pub use runner::{LoadedScene, Runner, SceneList};
pub use schema::{
    ActorSpec, Attachment, BUILTIN_PREFIX, ClipSpec, Entry, Extras, ProbeSpec, Scale, SceneFile,
    UntilSpec, is_scene_file,
};
pub use spawn::Spawned;

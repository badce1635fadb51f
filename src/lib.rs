//! Collision detection between skinned, animated meshes, on the GPU.
//!
//! The GPU skins the meshes and tests them. In a game's frame the CPU skins nothing and never waits:
//! each frame's [`Report`] comes a little later, and names the frame that it describes.
//!
//! ```
//! # #[cfg(feature = "gltf")] {
//! use occlide::{Config, Model, Verdict, World};
//!
//! let mut world = World::new(Config::default())?;
//! let knight = world.add_model(&Model::load("assets/knight.glb")?);
//! let (hero, rival) = (world.spawn(knight)?, world.spawn(knight)?);
//! world.set_position(rival, [0.2, 0.0, 0.1])?;
//! world.play(hero, "Attack", 0.4)?;
//!
//! // A game calls `submit` and `poll` once a frame. A tool may block instead:
//! assert_eq!(world.test()?.verdict(hero, rival), Verdict::Colliding);
//! # }
//! # Ok::<(), occlide::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | load a character | `Model::load`, or [`ModelBuilder`] for your own meshes |
//! | play clips from other files on it | `ClipFile` and `Model::with_clips` |
//! | find where clips clash, and mend them | the `scan` and `fix` modules |
//! | remove triangles from a glTF or VRM file | `export::GltfFile` |
//! | place and pose actors, and cast rays and spheres | [`Actors`] |
//! | ask when, how near, how deep and how much they touch | [`Actors::start_motion`] and [`Measures`] |
//! | judge a shot against an earlier pose | [`Actors::set_history`] and [`Probe::at`] |
//! | keep characters out of walls and of each other | [`Pusher`] |
//! | find how far points lie inside an actor or outside it | [`Actors::ask_signed_distances`] |
//! | test the parts of one actor against each other | [`PartPair`] |
//! | test them on a device of occlide's own | [`World`] |
//! | test many poses of them at once | [`World::test_poses`] |
//! | test them on your device, in your command buffer | [`Detector`] |
//! | choose between depth tests and exact triangles | [`Settings`] and [`Method`] |
//! | read the answers | [`Report`] |
//!
//! # Cargo features
//!
//! | Feature | Adds |
//! |---|---|
//! | `gltf` | `Model::load` and `ClipFile`, for glTF, VRM and `.vrma` files, and the `export` module |
//! | `fbx` | FBX files in both; includes `gltf`, and needs a C compiler |
//! | `scene` | the `scene` module, which reads scene files; includes `gltf` |
//! | `scan` | the `scan` module, which finds where animations clip, `fix` and `mask`; includes `scene` |
//! | `cli` | the `occlide` binary and its commands; includes `scan` and `fbx` |
//! | `shaderc` (default) | compiles the shaders; without it the build takes SPIR-V that comes with the crate |
//! | `demo` (default) | the binary's window; includes `cli` |

#![cfg_attr(
    not(test),
    deny(clippy::unwrap_used, clippy::expect_used, clippy::panic)
)]
#![deny(clippy::print_stdout, clippy::print_stderr, clippy::exit)]

mod detect;
mod error;
#[cfg(feature = "gltf")]
pub mod export;
#[cfg(feature = "scan")]
pub mod fix;
mod gpu;
#[cfg(feature = "gltf")]
mod import;
pub mod limits;
#[cfg(feature = "scan")]
pub mod mask;
mod model;
mod plan;
mod report;
#[cfg(feature = "scan")]
pub mod scan;
#[cfg(feature = "scene")]
pub mod scene;
#[cfg(feature = "scan")]
mod sight;
#[doc(hidden)]
pub mod unstable;
mod world;

pub use detect::detector::Detector;
pub use detect::frame::host_vertices::{BufferRange, HostVertices};
pub use detect::frame::settings::Settings;
pub use detect::ticket::{GLSL_HEADER, SkinnedVertices, Ticket};
pub use error::{Error, ErrorKind, Result};
pub use gpu::{Features, HostDevice, HostGpu};
#[cfg(feature = "gltf")]
pub use import::clips::{bone_map::BoneMap, file::ClipFile, fit::BoneMatch};
pub use model::builder::ModelBuilder;
pub use model::channel::Interpolation;
pub use model::clip::Clip;
pub use model::keys::Keys;
pub use model::mesh_input::{MeshInput, Strided};
pub use model::part::{Part, PartPair};
pub use model::{ClipKey, Model};
pub use plan::actor::animation::Track;
pub use plan::actor::measures::Measures;
pub use plan::actor::placement::Layers;
pub use plan::actor::registry::Actors;
pub use plan::axes::Axes;
pub use plan::probe::Probe;
pub use plan::push::Pusher;
pub use plan::views::{Camera, Views};
pub use report::{
    ActorId, Bone, BuriedSurface, Contact, Crossing, Event, Hit, Impact, Latency, Method, ModelId,
    Near, Overlap, Pair, Penetration, ProbeResult, QueryCounts, Report, SignedDistance, Spot,
    StageTime, Transform, Verdict,
};
pub use world::measure::collision::Measurement;
pub use world::measure::mesh_frames::MeshFrames;
pub use world::measure::point_frames::PointFrames;
pub use world::measure::topology::Topology;
pub use world::playback::{Activity, Pace, Playback};
pub use world::{Config, World};

//! Collisions, rays and sweeps against Bevy's meshes as they are posed, skinned and morphed.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_occlide::{Collider, CollisionBegan, OcclidePlugin};
//!
//! fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
//!     let knight = assets.load("knight.glb#Scene0");
//!     commands.spawn((WorldAssetRoot(knight), Collider::default()));
//! }
//!
//! fn listen(mut began: MessageReader<CollisionBegan>, names: Query<&Name>) {
//!     for contact in began.read().flat_map(|began| &began.contacts) {
//!         info!("{:?}", contact.bones.map(|bone| names.get(bone)));
//!     }
//! }
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, OcclidePlugin::default()))
//!     .add_systems(Startup, spawn)
//!     .add_systems(Update, listen)
//!     .run();
//! ```
//!
//! At the end of a frame the plugin copies each collider's joint matrices and morph weights. A thread
//! of its own tests them with an [`occlide::World`], and the answers arrive at the start of a later frame.

#![forbid(unsafe_code)]
#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used))]
// The thread answers for the optional plugins whether they are there or not.
#![cfg_attr(not(all(feature = "gizmos", feature = "picking")), allow(dead_code))]

mod answers;
mod assets;
mod cast;
mod collider;
mod collisions;
mod geometry;
#[cfg(feature = "gizmos")]
mod gizmos;
mod hierarchy;
mod layout;
mod models;
mod morphs;
mod outlets;
#[cfg(feature = "picking")]
mod picking;
mod places;
mod plugin;
mod rig;
mod self_collision;
mod separation;
mod snapshot;
mod stage;
mod tester;
mod trail;
mod translate;
mod worker;

pub use answers::{
    CastAnswered, CastResult, Collision, CollisionBegan, CollisionChanged, CollisionEnded, Contact,
    Fault, Hit, Impact, Near, Penetration, Spot, TouchBegan, TouchEnded,
};
pub use cast::{Cast, CastId, Casts};
pub use collider::{Collider, Intangible, Teleported};
pub use collisions::Collisions;
#[cfg(feature = "gizmos")]
pub use gizmos::{OcclideGizmos, OcclideGizmosPlugin};
pub use occlide;
#[cfg(feature = "picking")]
pub use picking::OcclidePickingPlugin;
pub use plugin::{OcclidePlugin, OcclideSystems};
pub use self_collision::SelfCollision;
pub use separation::{SeparationAnswered, SeparationId, Separations};

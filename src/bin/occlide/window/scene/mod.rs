//! The open scene: where it comes from, how it moves, and the camera and the mouse that act on it.
//!
//! [`source`] loads an [`animated`] scene, which is plain data. [`live`] spawns its actors and runs its clock.

mod animated;
mod crowd;
mod gesture;
mod lessons;
mod live;
mod orbit;
mod project;
mod questions;
mod renewal;
mod source;
mod stamps;

pub use animated::{AnimatedScene, literal_glob};
pub use gesture::{DragMode, DragTarget, Gesture, turn};
pub use lessons::Lesson;
pub use live::{LiveScene, bring_motion_along};
pub use orbit::Orbit;
pub use project::ProjectScan;
pub use questions::QuerySwitches;
pub use source::{Loaded, Source};
pub use stamps::Stamps;

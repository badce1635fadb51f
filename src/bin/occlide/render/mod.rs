//! Draws actors from a detector's skinned vertices, as an engine would.
//!
//! A [`Shot`] says what to show, a [`Renderer`] records it, and a [`Canvas`] receives it. A
//! [`Studio`] does all of that without a window.

// The window uses what a studio does not.
#![cfg_attr(not(feature = "demo"), allow(dead_code, unused_imports))]

mod canvas;
mod costume;
mod descriptors;
mod draws;
mod lens;
mod pipelines;
mod recording;
mod renderer;
mod shot;
mod studio;
mod texture;

pub use canvas::{Canvas, Print, colour_attachment};
pub use costume::Decoded;
pub use lens::Lens;
pub use recording::{Layout, Recording, Retained, TRANSFER_TARGET};
pub use renderer::Renderer;
pub use shot::{Figure, Hatch, Marker, Shot};
pub use studio::Studio;
pub use texture::{Texture, TextureMaker};

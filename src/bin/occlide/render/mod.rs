//! Draws actors from a detector's skinned vertices, as an engine would.
//!
//! A [`DrawList`] says what to show, a [`Renderer`] records it, and a [`Canvas`] receives it. An
//! [`OffscreenRenderer`] does all of that without a window.

// The window uses what the offscreen renderer does not.
#![cfg_attr(not(feature = "demo"), allow(dead_code, unused_imports))]

mod camera;
mod canvas;
mod draw_list;
mod draws;
mod gpu_mesh;
mod offscreen;
mod pipelines;
mod recording;
mod renderer;
mod texture;

pub use camera::CameraBasis;
pub use canvas::{Canvas, colour_attachment, framebuffer};
pub use draw_list::{DrawItem, DrawList, Hatch, Marker, Tint, Visibility};
pub use gpu_mesh::DecodedImages;
pub use offscreen::OffscreenRenderer;
pub use recording::{Layout, Recording, Retained, TRANSFER_SOURCE};
pub use renderer::Renderer;
pub use texture::{Texture, TextureMaker};

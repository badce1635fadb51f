//! The frame loop, with a window or without one. It embeds a `Detector` as an engine would: see [`graphics`].

mod background_tests;
mod delayed_frames;
pub mod event_loop;
mod graphics;
pub mod headless;
pub mod outputs;
mod panel_painter;
mod swapchain;

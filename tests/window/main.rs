//! The window, driven with real mouse and key input under Xvfb, with validation on.
//!
//! These tests need the programs `Xvfb`, `xdotool`, `openbox` and `renderdoccmd`.

mod desktop;
mod editing;
mod lessons;
mod lifetime;
mod marking;
mod mending;
mod overlap;
mod picture;
mod program;
mod questions;
mod reloading;
mod review;
mod review_files;
mod review_panel;
mod undo;

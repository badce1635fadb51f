//! All that the window shows and edits. It knows neither Vulkan nor egui.

mod document;
mod editing;
mod files;
mod flags;
mod frame;
mod history;
mod mending;
mod picture;
mod reloading;
mod reviewing;
mod separating;
mod state;
#[cfg(test)]
mod tests;
mod undoing;
mod watcher;

pub use self::frame::FrameRequest;
pub use self::picture::SOLID_COLOURS;
pub use self::state::{Cause, Editor};

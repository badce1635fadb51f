//! All that the window shows and edits. It knows neither Vulkan nor egui.

mod document;
mod editing;
mod files;
mod flags;
mod frame;
mod history;
mod picture;
mod reviewing;
mod separating;
mod state;
mod undoing;

pub use self::frame::FrameRequest;
pub use self::picture::SOLID_COLOURS;
pub use self::state::Editor;

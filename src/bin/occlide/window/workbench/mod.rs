//! All that the window shows and edits. It knows neither Vulkan nor egui.

mod editing;
mod files;
mod frame;
mod state;

pub use self::frame::{Request, SOLID_COLOURS};
pub use self::state::Workbench;

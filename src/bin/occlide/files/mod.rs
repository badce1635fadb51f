//! Output files. None replaces an input, a model or a scene, and none is left half written.

mod inputs;
pub mod interrupt;
mod kind;
mod lock;
mod output;

pub use self::inputs::{protect, require_distinct};
pub use self::kind::Kind;
#[cfg(feature = "demo")]
pub use self::kind::is_project;
pub use self::lock::locked;
pub use self::output::OutputFile;

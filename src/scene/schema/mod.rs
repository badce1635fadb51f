//! The scene file as data: its keys in `spec`, from text in `parse`, and to text in `save`.

mod parse;
mod save;
mod spec;

pub use parse::{Entry, is_scene_file};
pub(super) use save::is_glob;
#[cfg(feature = "scan")]
pub(crate) use save::relative_to_file;
pub(super) use spec::builtin_name;
pub use spec::{
    ActorSpec, Attachment, BUILTIN_PREFIX, ClipSpec, Extras, ProbeSpec, Scale, SceneFile, UntilSpec,
};

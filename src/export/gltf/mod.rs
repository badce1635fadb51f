//! Edits glTF and VRM files.
//!
//! The JSON is held as plain values, so what nothing here knows is written back too. An edit only
//! appends to the file's lists, because any extension may refer to their items by index.

mod animation;
#[cfg(feature = "scan")]
mod clips;
mod document;
mod draco;
pub(super) mod file;
mod losses;
mod removal;
#[cfg(feature = "scan")]
mod vrma;
mod write;

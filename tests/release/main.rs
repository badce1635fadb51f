//! What the releases promised: their flags, their JSON and the files that they saved.
//!
//! `scripts/release/record` had each release write the folder that is named for its commit, and
//! `commit` names the last. `scripts/release/programs` holds the library to that release's programs.

mod flags;
mod output;
mod program;
mod project;

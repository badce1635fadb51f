//! What the last release promised: its public API, its flags, its JSON and the files that it saved.
//!
//! `scripts/release/record` had that release write `api.rs` and `fixtures/`, from the scene in
//! `fixtures/every-key.json`. They change only at the next release.

#[rustfmt::skip]
mod api;
mod flags;
mod output;
mod program;
mod stored;

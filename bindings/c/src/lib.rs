//! The C API of occlide. cbindgen writes `include/occlide.h` from these files, comments included.
//!
//! Every function that takes a raw pointer has one contract, which the header states: the pointer
//! is null, or points at as much as its type, its count or its size says, for the whole call.

#![deny(clippy::print_stdout, clippy::print_stderr, clippy::exit)]

// The header follows the order of these.
mod status;

mod library;

mod model;
mod model_def;
mod skin;

mod world;

mod settings;

mod actor;
mod history;
mod pose;
mod probe;

mod report;

mod answers;
mod detector;
mod measure;
mod overlap;
mod parts;
mod pusher;
mod separation;
mod signed_distance;

mod border;
mod ids;
mod pair_indices;
mod registry;
mod stage;

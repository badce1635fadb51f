//! Tests the library on the real driver, with validation, against a brute-force reference in f64.
//!
//! Every model comes from a `ModelBuilder`, so this needs none of the crate's features.

mod absent;
mod actors;
mod bad_input;
mod bad_models;
mod basic;
mod broad_phase;
mod building;
mod buried_surface;
mod carrying;
mod coherence;
mod conformance;
mod contacts;
mod containment;
mod cpu_vertices;
mod distance;
mod events;
mod exact;
mod far;
mod fitted;
mod frames;
mod history;
mod inside_rule;
mod inspector;
mod late_probes;
mod layer_rule;
mod many_poses;
mod overflow;
mod parts;
mod penetration;
mod posing;
mod probe_extremes;
mod probe_shapes;
mod probes;
mod pushing;
mod sampling;
mod separation;
mod signed_distance;
mod skinning;
mod support;
mod sweeps;
mod triangles;
mod volume;

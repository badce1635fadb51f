//! Runs the `occlide` program, with validation, on models that the tests write.

mod absent_parts;
mod added_clips;
mod baseline_updates;
mod baselines;
mod bench;
mod carrying;
mod check;
mod clips;
mod export;
mod fix;
mod fix_files;
mod info;
mod mask;
mod measures;
mod models;
mod motions;
#[cfg(unix)]
mod outputs;
mod report;
mod sandbox;
mod scan;
mod scan_api;
mod scan_coverage;
mod scan_defaults;
mod scan_ranking;
mod scan_sight;
mod scan_team;
mod scene_files;
mod schema;
mod self_and_volume;
mod selftest;
mod separation;
mod slips;
#[cfg(target_os = "linux")]
mod terminal;
mod villager;

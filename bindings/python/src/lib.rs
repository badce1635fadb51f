//! The native half of the Python package. `python/occlide` has the other half, and the type stubs.

#![deny(clippy::print_stdout, clippy::print_stderr, clippy::exit)]

mod arrays;
mod commands;
mod device;
mod errors;
mod exit;
mod fix;
mod frames;
mod key;
mod measure;
mod model;
mod part;
mod probes;
mod pusher;
mod report;
mod settings;
mod shared;
mod waiting;
mod world;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        commands::{check, scan},
        fix::mend,
        frames::Topology,
        measure::{measure, overlap, self_intersections, signed_distance},
        model::Model,
        part::Part,
        pusher::Pusher,
        report::Report,
        world::World,
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        crate::exit::register();
        crate::waiting::keep_log();
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}

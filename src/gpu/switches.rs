//! The environment variables with which tests make one device stand in for others, and a profiler gets labels.

use std::env;

/// Each is on where its variable is `1`. None changes an answer.
#[derive(Clone, Copy)]
pub(crate) struct Switches {
    /// Any device runs the kernels as a desktop GPU does.
    pub desktop_path: bool,
    /// Each pass takes its work list from the end.
    pub reversed_lists: bool,
    /// Commands get labels even if no tool has made itself known.
    pub labels: bool,
}

impl Switches {
    pub(super) fn from_environment() -> Self {
        let is_on = |name| env::var_os(name).is_some_and(|value| value == "1");
        Self {
            desktop_path: is_on("OCCLIDE_DESKTOP_PATH"),
            reversed_lists: is_on("OCCLIDE_REVERSED_LISTS"),
            labels: is_on("OCCLIDE_LABELS"),
        }
    }
}

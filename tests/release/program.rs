//! Today's program, run among the fixtures.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/release/fixtures");

pub fn fixture(name: &str) -> String {
    fs::read_to_string(Path::new(FIXTURES).join(name)).unwrap()
}

/// There is no display. Validation is on, and any message of it fails.
pub fn run(words: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_occlide"));
    command.current_dir(FIXTURES).env("OCCLIDE_VALIDATE", "1");
    for display in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
        command.env_remove(display);
    }
    let output = command.args(words.split_whitespace()).output().unwrap();
    let messages = String::from_utf8_lossy(&output.stderr);
    assert!(!messages.contains("validation"), "{words}: {messages}");
    output
}

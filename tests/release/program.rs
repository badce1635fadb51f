//! Today's program, run among the files of a release.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/release");

/// The folder that one release wrote.
#[derive(Debug, PartialEq)]
pub struct Release(pub PathBuf);

impl Release {
    pub fn last() -> Self {
        Self(Path::new(FOLDER).join(&include_str!("commit")[..7]))
    }

    /// Each release that has this file. The last one must.
    pub fn all_with(file: &str) -> Vec<Self> {
        let folders = fs::read_dir(FOLDER)
            .unwrap()
            .map(|entry| entry.unwrap().path());
        let releases = Vec::from_iter(
            folders
                .filter(|folder| folder.join(file).exists())
                .map(Self),
        );
        assert!(releases.contains(&Self::last()), "{file}: {releases:?}");
        releases
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.join(file)).unwrap()
    }

    /// There is no display. Validation is on, and any message of it fails.
    pub fn run(&self, words: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_occlide"));
        command.current_dir(&self.0).env("OCCLIDE_VALIDATE", "1");
        for display in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
            command.env_remove(display);
        }
        let output = command.args(words.split_whitespace()).output().unwrap();
        let messages = String::from_utf8_lossy(&output.stderr);
        assert!(!messages.contains("validation"), "{words}: {messages}");
        output
    }
}

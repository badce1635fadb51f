//! A folder with the test models in it, and the program run there.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::models;

pub struct Sandbox(TempDir);

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// It holds `cube.gltf`, `slider.gltf` and `puppet.gltf`.
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.write("cube.gltf", models::cube("box").to_string());
        sandbox.write("slider.gltf", models::slider().to_string());
        sandbox.write("puppet.gltf", models::puppet().to_string());
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes `scene.json`, with one scene a line.
    pub fn write_scenes(&self, scenes: &[Value]) {
        let lines: String = scenes.iter().map(|scene| format!("{scene}\n")).collect();
        self.write("scene.json", lines);
    }

    /// `words` are split as a shell would.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_occlide"));
        command.args(shlex::split(words).unwrap());
        command.current_dir(self.0.path());
        command.env("OCCLIDE_VALIDATE", "1").env_remove("RUST_LOG");
        command
    }

    pub fn run(&self, words: &str) -> Ran {
        Ran::of(&mut self.command(words))
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert!(
            !stderr.contains("panicked") && !stderr.contains("validation"),
            "{stderr}"
        );
        let status = output.status.code().expect("no signal ends it");
        Self {
            status,
            stdout,
            stderr,
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        self
    }

    /// Standard error holds each of these.
    #[track_caller]
    pub fn says(self, phrases: &[&str]) -> Self {
        for phrase in phrases {
            assert!(
                self.stderr.contains(phrase),
                "no {phrase:?} in: {}",
                self.stderr
            );
        }
        self
    }

    pub fn lines(&self) -> Vec<Value> {
        (self
            .stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap()))
        .collect()
    }

    /// The only line.
    #[track_caller]
    pub fn json(&self) -> Value {
        let [line] = self.lines().try_into().unwrap();
        line
    }
}

#[track_caller]
pub fn assert_within(found: &Value, wanted: f64, slack: f64) {
    let is_near = (found.as_f64().unwrap() - wanted).abs() < slack;
    assert!(is_near, "{found} is not {wanted}");
}

pub fn point(numbers: &Value) -> glam::DVec3 {
    serde_json::from_value::<[f64; 3]>(numbers.clone())
        .unwrap()
        .into()
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

#[track_caller]
pub fn assert_near(found: &Value, wanted: f64) {
    assert_within(found, wanted, 1e-4);
}

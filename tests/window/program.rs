//! The `occlide` program, running with a window.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

use crate::desktop::{Desktop, Process, poll};
use crate::picture::Picture;

pub const OCCLIDE: &str = env!("CARGO_BIN_EXE_occlide");

/// A cube and a ball, side by side and apart.
pub const TWO_SOLIDS: &str = r#"{
    "actors": [
        {"model": "builtin:cube", "position": [-1, 0.5, 0]},
        {"model": "builtin:ball", "position": [1, 0.5, 0]}
    ],
    "camera": {"position": [0, 2.5, 6], "target": [0, 0.5, 0]},
    "extras": {"id": 123456789012345678901234567890}
}"#;

pub struct Program<'a> {
    process: Process,
    desktop: &'a Desktop,
    /// The id of its X window.
    pub window: String,
    /// How many lines of its log have been looked through.
    lines_read: usize,
}

impl<'a> Program<'a> {
    pub fn start(desktop: &'a Desktop, words: &str) -> Self {
        Self::start_with(
            desktop,
            desktop.command(OCCLIDE).args(words.split_whitespace()),
        )
    }

    /// Returns once the window has drawn a frame and has the keyboard.
    pub fn start_with(desktop: &'a Desktop, command: &mut Command) -> Self {
        command
            .env("OCCLIDE_VALIDATE", "1")
            .env("RUST_LOG", "occlide=info");
        command.env("WINIT_X11_SCALE_FACTOR", "1");
        let mut program = Self {
            process: Process::start(command.stderr(File::create(desktop.path("log")).unwrap())),
            desktop,
            window: String::new(),
            lines_read: 0,
        };
        let find = || desktop.try_xdotool("search --onlyvisible --name .-.occlide$");
        program.window = program.wait("its window", |_| find());
        desktop.xdotool(&format!("windowfocus --sync {}", program.window));
        program
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.desktop.path("log")).unwrap()
    }

    /// Waits until `check` gives something. It fails at once if the program ends.
    pub fn wait<T>(&mut self, what: &str, mut check: impl FnMut(&mut Self) -> Option<T>) -> T {
        let found = poll(|| {
            let status = self.process.0.try_wait().unwrap();
            assert!(
                status.is_none(),
                "{status:?} before {what}:\n{}",
                self.log()
            );
            check(self)
        });
        found.unwrap_or_else(|| panic!("gave up waiting for {what}:\n{}", self.log()))
    }

    pub fn wait_to_see<T>(&mut self, what: &str, check: impl Fn(&Picture) -> Option<T>) -> T {
        self.wait(what, |program| check(&program.desktop.screen()))
    }

    /// Waits for a new line of the log that holds some text, and returns the line.
    pub fn wait_to_read(&mut self, text: &str) -> String {
        self.wait(text, |program| {
            let log = program.log();
            let mut lines = log
                .split_inclusive('\n')
                .enumerate()
                .skip(program.lines_read);
            let (number, line) =
                lines.find(|(_, line)| line.ends_with('\n') && line.contains(text))?;
            program.lines_read = number + 1;
            Some(line.into())
        })
    }

    pub fn wait_for_dialog(&mut self, is_wanted: bool) {
        // A dialog dims everything behind it.
        let is_dimmed = |screen: &Picture| screen.0[(2, 2)][2] < 32;
        self.wait_to_see("a dialog to open or close", |screen| {
            (is_dimmed(screen) == is_wanted).then_some(())
        });
    }

    /// Opens a dialog with a key, and enters a path in it.
    pub fn enter_path(&mut self, key: &str, path: &str) {
        self.wait_for_dialog(false);
        self.desktop.xdotool(&format!("key {key}"));
        self.wait_for_dialog(true);
        self.desktop.xdotool("key ctrl+a");
        self.desktop.xdotool(&format!("type {path}"));
        self.desktop.xdotool("key Return");
    }

    /// Saves the scene under a name, and returns what the file holds.
    pub fn save(&mut self, name: &str) -> Value {
        self.enter_path("ctrl+s", name);
        self.wait_to_read(&format!("Saved {name}"));
        self.wait_for_dialog(false);
        serde_json::from_slice(&fs::read(self.desktop.path(name)).unwrap()).unwrap()
    }

    /// Ends it with a key. Any validation message would make its status 2.
    pub fn quit(mut self, key: &str) {
        self.desktop.xdotool(&format!("key {key}"));
        let status = poll(|| self.process.0.try_wait().unwrap());
        assert!(
            status.is_some_and(|status| status.success()),
            "{status:?}:\n{}",
            self.log()
        );
    }
}

pub fn without_display(folder: impl AsRef<Path>, words: &str) -> Output {
    let mut command = Command::new(OCCLIDE);
    for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
        command.env_remove(name);
    }
    command.current_dir(folder).arg("--validate");
    command.args(words.split_whitespace()).output().unwrap()
}

/// What `check` says of a scene file.
pub fn check(desktop: &Desktop, name: &str) -> Value {
    let output = desktop
        .command(OCCLIDE)
        .args(["check", name, "--json", "--validate"])
        .output()
        .unwrap();
    assert_ne!(output.status.code(), Some(2), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

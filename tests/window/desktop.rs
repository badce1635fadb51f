//! An X server of the test's own, with a mouse and a keyboard.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::picture::{Picture, Point};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// Polls until `check` gives something, or until patience runs out.
pub fn poll<T>(mut check: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Some(found) = check() {
            return Some(found);
        }
        thread::sleep(Duration::from_millis(40));
    }
    None
}

/// A process that is ended when it is dropped.
pub struct Process(pub Child);

impl Process {
    pub fn start(command: &mut Command) -> Self {
        Self(
            command
                .spawn()
                .unwrap_or_else(|error| panic!("{command:?}: {error}")),
        )
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            // A plain request lets Xvfb remove its socket.
            let _ = Command::new("kill").arg(self.0.id().to_string()).status();
            let _ = self.0.wait();
        }
    }
}

pub struct Desktop {
    _manager: Option<Process>,
    _server: Process,
    display: String,
    folder: TempDir,
}

impl Desktop {
    pub fn new() -> Self {
        Self::of_size("1200x640")
    }

    /// There is no window manager, so a window lies at the corner, and fills the screen.
    pub fn of_size(size: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let mut xvfb = Command::new("Xvfb");
        let words = format!("-displayfd 1 -nolisten tcp -noreset -screen 0 {size}x24 -fbdir");
        xvfb.args(words.split(' '));
        let mut server = Process::start(
            xvfb.arg(folder.path())
                .stdout(Stdio::piped())
                .stderr(Stdio::null()),
        );
        let mut lines = BufReader::new(server.0.stdout.take().unwrap()).lines();
        let number = lines.next().expect("Xvfb did not start").unwrap();
        let desktop = Self {
            _manager: None,
            _server: server,
            display: format!(":{number}"),
            folder,
        };
        // At its first key the server turns to xdotool's keyboard, and tells every client that the
        // keyboard map has changed. A window manager then drops its shortcuts and takes them anew,
        // and misses a key that comes in between. So that first key comes before any client does.
        desktop.xdotool("key shift");
        desktop
    }

    pub fn with_window_manager() -> Self {
        let desktop = Self::new();
        let mut openbox = desktop.command("openbox");
        openbox.args(["--debug", "--sm-disable", "--startup", "touch managed"]);
        openbox.stdout(File::create(desktop.path("manager-log")).unwrap());
        let manager = Process::start(
            openbox
                .env("HOME", desktop.folder.path())
                .stderr(Stdio::null()),
        );
        poll(|| desktop.path("managed").exists().then_some(())).expect("openbox did not start");
        Self {
            _manager: Some(manager),
            ..desktop
        }
    }

    /// A file in the folder that programs run in.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.folder.path())
            .env("DISPLAY", &self.display);
        command
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("WAYLAND_SOCKET");
        command
    }

    /// Runs xdotool with some words, and returns what it printed if it succeeded.
    pub fn try_xdotool(&self, words: &str) -> Option<String> {
        let output = self.command("xdotool").args(words.split(' ')).output();
        let output = output.expect("xdotool is not installed");
        (output.status.success()).then(|| String::from_utf8(output.stdout).unwrap().trim().into())
    }

    pub fn xdotool(&self, words: &str) -> String {
        self.try_xdotool(words)
            .unwrap_or_else(|| panic!("xdotool {words} failed"))
    }

    pub fn click(&self, [x, y]: Point) {
        self.xdotool(&format!("mousemove {x} {y} click 1"));
    }

    pub fn drag(&self, button: u8, [x, y]: Point, [to_x, to_y]: Point) {
        self.xdotool(&format!(
            "mousemove {x} {y} mousedown {button} mousemove {to_x} {to_y} mouseup {button}"
        ));
    }

    pub fn screen(&self) -> Picture {
        Picture::from_xwd(&fs::read(self.path("Xvfb_screen0")).unwrap())
    }
}

#[test]
fn the_window_manager_keeps_its_shortcuts_through_the_first_key() {
    let desktop = Desktop::with_window_manager();
    let has_reloaded = || {
        let log = fs::read_to_string(desktop.path("manager-log")).unwrap();
        log.contains("Reloading keyboard bindings")
    };
    desktop.xdotool("key super+F2");
    poll(|| (desktop.xdotool("get_desktop") == "1").then_some(())).expect("the key was lost");
    assert!(!has_reloaded());

    // xdotool changes the map for a letter that the keyboard lacks, so tests type only ASCII.
    desktop.xdotool("key ydiaeresis");
    poll(|| has_reloaded().then_some(())).expect("a reload does not show in the log");
}

//! What a person at a terminal is told while a command runs.

use std::process::Command;

use serde_json::json;

use crate::sandbox::{Ran, Sandbox};

#[test]
fn check_shows_its_progress_on_a_terminal_and_nowhere_else() {
    let sandbox = Sandbox::new();
    let apart =
        json!({"actors": [{"model": "cube.gltf"}, {"model": "cube.gltf", "position": [3, 0, 0]}]});
    sandbox.write_scenes(&vec![apart; 2]);
    assert_eq!(sandbox.run("check scene.json").exits(0).stderr, "");

    // `script` gives the command a terminal, and passes on what appears there.
    let program = shlex::try_quote(env!("CARGO_BIN_EXE_occlide")).unwrap();
    let check = format!("stty cols 120 rows 24; {program} check scene.json --validate --json >out");
    let mut script = Command::new("script");
    script.args(["--quiet", "--return", "--command", &check, "/dev/null"]);
    let shown = Ran::of(script.current_dir(sandbox.path("")).env("TERM", "xterm")).exits(0);
    assert!(shown.stdout.contains("0/2 scenes"), "{}", shown.stdout);
    assert_eq!(sandbox.read("out").lines().count(), 2);
}

#[test]
#[cfg(feature = "demo")]
fn a_bad_display_is_named_without_a_path_into_the_build() {
    let sandbox = Sandbox::new();
    let mut window = sandbox.command("cube.gltf --frames 1");
    window
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET");
    let ran = (Ran::of(window.env("DISPLAY", "not a display")))
        .exits(0)
        .says(&["cannot use the display (DISPLAY=not a display): "]);
    assert!(!ran.stderr.contains(".rs"), "{}", ran.stderr);
}

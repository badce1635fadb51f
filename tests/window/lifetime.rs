//! Starting, resizing, minimising and closing, with a display and without.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::desktop::Desktop;
use crate::picture::{BLUE, GLOW, Picture};
use crate::program::{OCCLIDE, Program, TWO_SOLIDS, without_display};

#[test]
fn the_window_survives_resizing_and_minimising_and_closes_cleanly() {
    let desktop = Desktop::with_window_manager();
    fs::write(desktop.path("two.json"), TWO_SOLIDS).unwrap();
    let mut program = Program::start(&desktop, "two.json --screenshot last.png");
    let window = program.window.clone();
    let cube_pixels = |screen: &Picture| screen.find(BLUE, [300..1200, 100..580]).len();
    let large = program.wait_to_see("the cube", |screen| {
        Some(cube_pixels(screen)).filter(|&count| count > 5000)
    });

    for size in ["500 380", "1001 397", "483 600", "640 400"] {
        desktop.xdotool(&format!("windowsize {window} {size}"));
    }
    program.wait_to_read("the window is 640 by 400");
    let is_small = |screen: &Picture| {
        (1000..large / 2)
            .contains(&cube_pixels(screen))
            .then_some(())
    };
    program.wait_to_see("a smaller cube", is_small);
    desktop.xdotool(&format!("windowminimize --sync {window}"));
    program.wait_to_see("an empty screen", |screen| {
        (cube_pixels(screen) == 0).then_some(())
    });
    desktop.xdotool(&format!("windowactivate --sync {window}"));
    program.wait_to_see("the cube again", is_small);

    program.quit("alt+F4");
    assert_eq!(
        Picture::open(&desktop.path("last.png")).0.dimensions(),
        (640, 400)
    );
}

#[test]
fn a_run_of_some_frames_writes_its_picture_and_its_trace() {
    let desktop = Desktop::new();
    for flags in [
        "--frames-in-flight 1",
        "--blocking --method basic --views camera",
        "--self",
    ] {
        let words = format!(
            "builtin:cube --crowd 30 --frames 4 --screenshot a.png --trace a.json --validate {flags}"
        );
        let output = desktop
            .command(OCCLIDE)
            .args(words.split(' '))
            .output()
            .unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{output:?}"
        );
        assert!(
            Picture::open(&desktop.path("a.png")).count(GLOW) > 1000,
            "{flags}"
        );
        let trace: Value =
            serde_json::from_slice(&fs::read(desktop.path("a.json")).unwrap()).unwrap();
        let events = trace["traceEvents"].as_array().unwrap();
        let has = |name: &str| events.iter().any(|event| event["name"] == name);
        assert!(
            has("submit frame 3")
                && has("frame 3")
                && has("result of frame 3")
                && !has("submit frame 4")
        );
    }
}

#[test]
fn f12_captures_a_frame_under_renderdoc_and_otherwise_says_how_to() {
    let desktop = Desktop::new();
    let mut program = Program::start(&desktop, "--lesson inside");
    desktop.xdotool("key F12");
    program.wait_to_read("https://renderdoc.org");
    program.quit("ctrl+q");

    let mut command = desktop.command("renderdoccmd");
    command
        .args(["capture", "-w", "-c"])
        .arg(desktop.path("shot"));
    let mut program = Program::start_with(&desktop, command.args([OCCLIDE, "--lesson", "inside"]));
    desktop.xdotool("key F12");
    let line = program.wait_to_read("RenderDoc captured ");
    program.quit("ctrl+q");
    let capture = line.split_once("captured ").unwrap().1.trim();
    let mut convert = desktop.command("renderdoccmd");
    assert!(
        convert
            .args(["convert", "-c", "xml", "-o", "a.xml", "-f", capture])
            .output()
            .unwrap()
            .status
            .success()
    );
    let events = fs::read_to_string(desktop.path("a.xml")).unwrap();
    for expected in ["vkCmdBeginQuery", "cube × ball", "draw the scene"] {
        assert!(events.contains(expected), "the capture has no {expected}");
    }
}

#[test]
fn without_a_display_the_duel_plays_off_screen() {
    let folder = TempDir::new().unwrap();
    let output = without_display(&folder, "");
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
    let printed = String::from_utf8(output.stdout).unwrap();
    for expected in [
        "no display",
        "knight × dragon: collision began",
        "collision ended",
        "occlide.png",
    ] {
        assert!(printed.contains(expected), "{printed}");
    }
    let picture = Picture::open(&folder.path().join("occlide.png"));
    assert!(picture.find(GLOW, picture.whole()).len() > 10_000);
}

#[test]
fn bad_flags_and_files_are_named_before_anything_runs() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("two.json"), TWO_SOLIDS).unwrap();
    for (words, cause) in [
        ("missing.glb", "missing.glb"),
        ("two.json --scene 2", "holds 1 scene"),
        ("--clip Dance", "no clip \"Dance\""),
        ("--focus 1,2", "three numbers"),
        ("--camera 1,2,3", "six or seven numbers"),
        ("--camera 1,2,3,1,2,3", "cannot be at the target"),
        ("--camera 1,2,3,0,0,0,180", "field of view"),
        ("--self --method basic", "--self needs --method exact"),
        ("--self --ignore Nothing", "matches no"),
        ("--mark head Nothing", "no actor has both"),
        ("--review two.json", "two.json"),
        ("--scan", "needs a display"),
        ("--screenshot nowhere/a.png", "nowhere/a.png"),
        ("--trace nowhere/a.json", "nowhere/a.json"),
        ("--device no-such-device", "no-such-device"),
    ] {
        let output = without_display(&folder, words);
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(2) && message.contains(cause),
            "{words}: {message}"
        );
        assert!(
            output.stdout.is_empty() && !folder.path().join("occlide.png").exists(),
            "{words}"
        );
    }
}

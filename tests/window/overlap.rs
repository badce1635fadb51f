//! The buried surface and the separation in the window.

use std::fs;

use serde_json::{Value, json};

use crate::desktop::Desktop;
use crate::picture::{Colour, GLOW, Picture, Point, is_about};
use crate::program::{Program, check, without_display};
use crate::questions::wait_for;

/// The tints of a pair's first actor and of its second, over the glow.
const FIRST_BURIED: Colour = |[red, green, blue]| blue > 120 && blue > red + 20 && blue > green;
const SECOND_BURIED: Colour =
    |[red, green, blue]| green > 150 && green > red + 20 && green > blue + 40;
const ARROW: Colour = |colour| is_about(colour, [255, 255, 0]);
/// While no other switch adds a row above it.
const APPLY_BUTTON: Point = [36, 237];

/// A ball that has sunk 0.2 into the top of a cube.
fn sunk_ball() -> String {
    let scene = json!({
        "actors": [
            {"model": "builtin:cube", "position": [0, 0.5, 0]},
            {"model": "builtin:ball", "position": [0, 1.3, 0]},
        ],
        "camera": {"position": [0, 1.5, 4], "target": [0, 1, 0]},
    });
    scene.to_string()
}

fn assert_at(actor: &Value, wanted: [f64; 3]) {
    for (axis, wanted) in wanted.into_iter().enumerate() {
        let found = actor["position"][axis].as_f64().unwrap();
        assert!((found - wanted).abs() < 0.02, "{actor}");
    }
}

#[test]
fn a_buried_surface_shows_through_the_other_actor_while_it_is_asked_for() {
    let desktop = Desktop::new();
    let scene = json!({
        "actors": [
            {"model": "builtin:ball", "position": [-0.25, 1, 0]},
            {"model": "builtin:ball", "position": [0.25, 1, 0]},
        ],
        "camera": {"position": [0, 1, 4], "target": [0, 1, 0]},
    });
    fs::write(desktop.path("balls.json"), scene.to_string()).unwrap();
    let mut program = Program::start(&desktop, "balls.json --method exact");
    let both = |screen: &Picture| screen.solid(FIRST_BURIED).zip(screen.solid(SECOND_BURIED));
    wait_for(&mut program, "the glow", GLOW, true);
    assert_eq!(desktop.screen().solid(SECOND_BURIED), None);

    desktop.xdotool("key v");
    // Each ball's cap lies on the other's side of the plane in which they cross.
    let (first, second) = program.wait_to_see("two caps", both);
    assert!(first[0] > second[0] + 20, "{first:?} {second:?}");
    desktop.xdotool("key v");
    wait_for(&mut program, "no tint", SECOND_BURIED, false);

    desktop.xdotool("key v x");
    program.wait_to_see("two caps in an X-ray", both);
    // A depth method answers none of it, and must not be asked.
    desktop.xdotool("key m");
    wait_for(&mut program, "no tint", SECOND_BURIED, false);
    assert!(!program.log().contains("cannot test"), "{}", program.log());
    program.quit("ctrl+q");
}

#[test]
fn a_separation_is_drawn_applied_and_undone() {
    let desktop = Desktop::new();
    fs::write(desktop.path("sunk.json"), sunk_ball()).unwrap();
    let mut program = Program::start(&desktop, "sunk.json");
    desktop.xdotool("key w");
    program.wait_to_read("move ball by");
    wait_for(&mut program, "the arrow", ARROW, true);

    desktop.click(APPLY_BUTTON);
    program.wait_to_read("collision ended");
    wait_for(&mut program, "no arrow", ARROW, false);
    assert_at(&program.save("parted.json")["actors"][1], [0.0, 1.5, 0.0]);
    assert_eq!(check(&desktop, "parted.json")["collisions"], json!([]));

    desktop.xdotool("key ctrl+z");
    program.wait_to_read("Undid the change to ball");
    program.wait_to_read("move ball by");
    // The selected actor is the one that moves.
    desktop.xdotool("key n");
    program.wait_to_read("move cube by");
    desktop.xdotool("key shift+w");
    program.wait_to_read("collision ended");
    let actors = &program.save("lowered.json")["actors"];
    assert_at(&actors[0], [0.0, 0.3, 0.0]);
    assert_at(&actors[1], [0.0, 1.3, 0.0]);
    program.quit("ctrl+q");
}

#[test]
fn a_separation_goes_with_its_pose() {
    let desktop = Desktop::new();
    let mut program = Program::start(&desktop, "--time 1.3 --separate");
    program.wait_to_read("move dragon by");
    wait_for(&mut program, "the arrow", ARROW, true);
    desktop.xdotool("key space");
    program.wait_to_read("collision ended");
    program.wait_to_read("collision began");
    assert_eq!(desktop.screen().count(ARROW), 0);
    assert_eq!(program.log().matches("separation: ").count(), 1);
    program.quit("ctrl+q");
}

#[test]
fn a_picture_waits_for_the_separation_with_a_window_or_without() {
    let desktop = Desktop::new();
    fs::write(desktop.path("sunk.json"), sunk_ball()).unwrap();
    let words = "sunk.json --volume --separate-along x --frames 1 --screenshot";
    let output = without_display(desktop.path(""), &format!("{words} off.png"));
    assert!(output.status.success(), "{output:?}");
    // The cube's edge leaves the ball where that is 0.4 from its axis.
    let printed = String::from_utf8(output.stdout).unwrap();
    let (_, rest) = printed
        .split_once("separation: move ball by ")
        .expect(&printed);
    let length: f64 = rest.split(' ').next().unwrap().parse().unwrap();
    assert!((length - 0.9).abs() < 0.01, "{printed}");
    assert!(rest.contains(", 0.000, 0.000)"), "{printed}");

    let mut command = desktop.command(crate::program::OCCLIDE);
    let output = (command
        .args(words.split(' '))
        .args(["on.png", "--validate"]))
    .output();
    assert!(output.as_ref().unwrap().status.success(), "{output:?}");
    for name in ["off.png", "on.png"] {
        let picture = Picture::open(&desktop.path(name));
        assert!(picture.count(ARROW) > 100, "{name}");
        assert!(picture.count(SECOND_BURIED) > 1000, "{name}");
    }
}

#[test]
fn a_depth_method_refuses_these_flags_by_name() {
    let folder = tempfile::tempdir().unwrap();
    for flag in ["--volume", "--separate"] {
        let output = without_display(&folder, &format!("--method fitted {flag}"));
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(message.contains(flag), "{message}");
    }
}

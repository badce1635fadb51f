//! Sweeps, distance and depth in the window, and actors that are attached.

use std::fs;

use serde_json::json;

use crate::desktop::Desktop;
use crate::picture::{BLUE, Colour, GLOW, YELLOW, is_about};
use crate::program::{Program, TWO_SOLIDS, check};

const TRAIL: Colour = |colour| is_about(colour, [200, 150, 255]);
const FIRST_TOUCH: Colour = |colour| is_about(colour, [255, 80, 255]);
const GAP: Colour = |colour| is_about(colour, [170, 255, 60]);
const PUSH: Colour = |colour| is_about(colour, [60, 255, 255]);

pub fn wait_for(program: &mut Program, what: &str, colour: Colour, is_wanted: bool) {
    program.wait_to_see(what, |screen| {
        ((screen.count(colour) > 20) == is_wanted).then_some(())
    });
}

#[test]
fn the_sweep_catches_the_lessons_blade_and_no_frame_does() {
    let desktop = Desktop::new();
    let mut program = Program::start(&desktop, "--lesson blade");
    program.wait_to_read("knight × pole: collision began");
    wait_for(&mut program, "the trail", TRAIL, true);
    wait_for(&mut program, "the first touch", FIRST_TOUCH, true);
    program.save("swept.json");
    let collision = &check(&desktop, "swept.json")["collisions"][0];
    assert_eq!(collision["impact"]["bone_a"], "Sword");
    assert_eq!(collision["contacts"], json!([]));

    desktop.xdotool("key t");
    program.wait_to_read("knight × pole: collision ended");
    wait_for(&mut program, "no trail", TRAIL, false);
    program.save("still.json");
    let scan = desktop
        .command(crate::program::OCCLIDE)
        .args(["scan", "still.json", "--from=-0.5"])
        .output();
    assert_eq!(scan.unwrap().status.code(), Some(0));

    program.enter_path("ctrl+o", "swept.json");
    wait_for(&mut program, "the saved motion's touch", FIRST_TOUCH, true);
    // A depth method answers none of it, and must not be asked.
    desktop.xdotool("key m");
    wait_for(&mut program, "no first touch", FIRST_TOUCH, false);
    assert_eq!(program.save("basic.json")["method"], "basic");
    assert!(!program.log().contains("cannot test"), "{}", program.log());
    program.quit("ctrl+q");
}

#[test]
fn the_nearest_points_give_way_to_the_push() {
    let desktop = Desktop::new();
    fs::write(desktop.path("two.json"), TWO_SOLIDS).unwrap();
    let mut program = Program::start(&desktop, "two.json --within 2");
    wait_for(&mut program, "the gap", GAP, true);
    let (cube, ball) = program.wait_to_see("two solids", |screen| {
        screen.solid(BLUE).zip(screen.solid(YELLOW))
    });
    desktop.drag(1, ball, [(2 * cube[0] + ball[0]) / 3, ball[1]]);
    wait_for(&mut program, "the glow", GLOW, true);
    wait_for(&mut program, "no gap", GAP, false);
    desktop.xdotool("key b");
    wait_for(&mut program, "the push", PUSH, true);
    program.quit("ctrl+q");
}

#[test]
fn an_attached_actor_is_dragged_saved_and_left_behind_by_its_carrier() {
    let desktop = Desktop::new();
    // Half a turn of the cube puts the ball at x = 1.
    let scene = json!({
        "actors": [
            {"model": "builtin:cube", "position": [-1, 0.5, 0], "rotation": [0, 1, 0, 0]},
            {"model": "builtin:ball", "position": [-2, 0, 0], "attach": {"to": "cube", "node": "cube"}, "ignore": ["cube"]},
        ],
        "camera": {"position": [0, 2.5, 6], "target": [0, 0.5, 0]},
    });
    fs::write(desktop.path("tied.json"), scene.to_string()).unwrap();
    let mut program = Program::start(&desktop, "tied.json");
    let (cube, ball) = program.wait_to_see("two solids", |screen| {
        screen.solid(BLUE).zip(screen.solid(YELLOW))
    });
    desktop.drag(1, ball, [ball[0] - 100, ball[1]]);
    program.wait_to_see("the ball follow", |screen| {
        screen.solid(YELLOW).filter(|now| now[0] < ball[0] - 40)
    });
    let tied = &program.save("moved.json")["actors"][1];
    assert_eq!(
        (&tied["attach"], &tied["ignore"]),
        (&scene["actors"][1]["attach"], &json!(["cube"]))
    );

    desktop.click(cube);
    program.wait_to_read("selected cube");
    desktop.xdotool("key Delete");
    let free = &program.save("free.json")["actors"][0];
    assert_eq!((free.get("attach"), free.get("ignore")), (None, None));
    let [relative, in_world] = [tied, free].map(|actor| actor["position"][0].as_f64().unwrap());
    assert!((in_world + 1.0 + relative).abs() < 1e-4, "{tied} {free}");
    assert_eq!(check(&desktop, "free.json")["collisions"], json!([]));
    program.quit("ctrl+q");

    let mut program = Program::start(&desktop, "tied.json --crowd 2");
    let crowd = program.save("crowd.json");
    assert_eq!(crowd["actors"][3]["attach"]["to"], "cube-2");
    assert_eq!(crowd["actors"][3]["position"][0], -2.0);
    program.quit("ctrl+q");
}

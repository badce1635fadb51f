//! The mouse and the keys, on the camera and on actors.

use std::fs;

use crate::desktop::Desktop;
use crate::picture::{BLUE, GLOW, Picture, YELLOW, is_about};
use crate::program::{Program, TWO_SOLIDS, check};

fn open_two_solids<'a>(desktop: &'a Desktop, flags: &str) -> Program<'a> {
    fs::write(desktop.path("two.json"), TWO_SOLIDS).unwrap();
    Program::start(desktop, &format!("two.json {flags}"))
}

fn both_solids(screen: &Picture) -> Option<[[i32; 2]; 2]> {
    Some([screen.solid(BLUE)?, screen.solid(YELLOW)?]).filter(|_| screen.count(GLOW) == 0)
}

#[test]
fn the_mouse_moves_an_actor_and_the_camera_and_the_glow_comes_and_goes() {
    let desktop = Desktop::new();
    let mut program = open_two_solids(&desktop, "");
    let [cube, ball] = program.wait_to_see("two solids", both_solids);

    let touching = [(2 * cube[0] + ball[0]) / 3, ball[1]];
    desktop.drag(1, ball, touching);
    let glows = |screen: &Picture| screen.count(GLOW) > 5000 && screen.count(BLUE) < 100;
    program.wait_to_see("the glow", |screen| glows(screen).then_some(()));
    program.wait_to_read("cube × ball: collision began");
    desktop.drag(1, touching, ball);
    let [_, returned] = program.wait_to_see("no glow", both_solids);
    program.wait_to_read("cube × ball: collision ended");
    assert!(
        returned[0].abs_diff(ball[0]) < 15,
        "{returned:?} is not {ball:?}"
    );

    // Half a turn about the scene swaps the two on the screen.
    desktop.drag(1, [320, 110], [760, 110]);
    let is_swapped = |[cube, ball]: &[[i32; 2]; 2]| cube[0] > ball[0] + 100;
    let [cube, _] = program.wait_to_see("the other side", |screen| {
        both_solids(screen).filter(is_swapped)
    });
    desktop.drag(3, [600, 110], [450, 110]);
    let has_panned = |now: &[i32; 2]| now[0] < cube[0] - 100;
    program.wait_to_see("a pan", |screen| screen.solid(BLUE).filter(has_panned));
    let near = desktop.screen().count(BLUE);
    desktop.xdotool("click --repeat 4 --delay 1 5");
    program.wait_to_see("a zoom", |screen| {
        (3 * screen.count(BLUE) < 2 * near).then_some(())
    });

    let saved = program.save("moved.json");
    assert!(
        saved["camera"]["position"][2].as_f64().unwrap() < -6.0,
        "{saved}"
    );
    assert_eq!(
        saved["actors"][0]["position"][0], -1.0,
        "the camera's drags moved an actor"
    );
    program.quit("ctrl+q");
}

#[test]
fn actors_are_added_turned_scaled_and_removed_and_a_bad_file_changes_nothing() {
    let desktop = Desktop::new();
    let mut program = open_two_solids(&desktop, "--method exact");
    let [cube, _] = program.wait_to_see("two solids", both_solids);
    let before = program.save("before.json");

    fs::write(
        desktop.path("bad.json"),
        r#"{"actors": [{"model": "gone.glb"}]}"#,
    )
    .unwrap();
    fs::write(desktop.path("bad.glb"), "not a model").unwrap();
    for (name, cause) in [("bad.json", "gone.glb"), ("bad.glb", "bad.glb")] {
        program.enter_path("ctrl+o", name);
        assert!(program.wait_to_read("warning: ").contains(cause));
    }
    assert_eq!(program.save("after.json"), before);

    desktop.click(cube);
    program.wait_to_read("selected cube");
    desktop.xdotool("key Delete n q equal d");
    program.enter_path("ctrl+o", "builtin:ring");
    program.wait_to_read("opened builtin:ring");
    let saved = program.save("edited.json");
    let actors = saved["actors"].as_array().unwrap();
    let names: Vec<_> = actors.iter().map(|actor| &actor["name"]).collect();
    assert_eq!(names, ["ball", "ball-2", "ring"]);
    assert_eq!(actors[1]["scale"], 1.1);
    let half_turn = actors[1]["rotation"][1]
        .as_f64()
        .unwrap()
        .asin()
        .to_degrees();
    assert!((half_turn - 7.5).abs() < 1e-3, "{saved}");
    let text = fs::read_to_string(desktop.path("edited.json")).unwrap();
    assert!(text.contains("123456789012345678901234567890"), "{text}");
    assert_eq!(check(&desktop, "edited.json")["method"], "exact");

    // Another scene's file is replaced only when the user insists.
    program.enter_path("ctrl+s", "two.json");
    program.wait_to_read("That file exists");
    assert_eq!(
        fs::read_to_string(desktop.path("two.json")).unwrap(),
        TWO_SOLIDS
    );
    desktop.xdotool("key Escape n Delete n Delete n Delete");
    program.quit("ctrl+q");
}

#[test]
fn the_timeline_marks_where_the_duel_collides() {
    let desktop = Desktop::new();
    let mut program = Program::start(&desktop, "--method exact --time 0");
    let is_mark = |colour| is_about(colour, [255, 138, 92]);
    let mark = program.wait_to_see("a mark", |screen| {
        let marks = screen.find(is_mark, [0..1200, 620..621]);
        (marks.len() > 12).then(|| marks[8])
    });
    assert!(!program.log().contains("began"));

    desktop.click(mark);
    program.wait_to_read("knight × dragon: collision began");
    let saved = program.save("blow.json");
    assert!(saved["actors"][0]["time"].as_f64().unwrap() > 0.0);
    assert_eq!(check(&desktop, "blow.json")["collisions"][0]["b"], "dragon");
    program.quit("ctrl+q");
}

#[test]
fn clips_go_to_the_only_actor_and_are_saved_with_the_scene() {
    let desktop = Desktop::new();
    let mut program = Program::start(&desktop, "builtin:knight --time 0");
    program.wait_to_see("the knight", |screen| {
        (screen.count(BLUE) > 0).then_some(())
    });
    program.enter_path("ctrl+o", "builtin:range");
    program.wait_to_read("opened builtin:range");
    let saved = program.save("ranging.json");
    assert_eq!(saved["actors"][0]["animations"][0], "builtin:range");
    assert_eq!(saved["actors"][0]["clip"], "range");
    assert!(check(&desktop, "ranging.json")["error"].is_null());
    program.quit("ctrl+q");
}

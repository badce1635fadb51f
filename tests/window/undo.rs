//! Hiding meshes, and taking changes back.

use std::fs;

use serde_json::json;

use crate::desktop::Desktop;
use crate::picture::{BLUE, GLOW, Picture, Point, YELLOW};
use crate::program::{Program, TWO_SOLIDS, check};

/// While the review's panel is open, and the second of two plain actors is selected.
const FIRST_MESH_SWITCH: Point = [20, 451];

#[test]
fn a_drag_a_hidden_mesh_a_removal_and_an_opening_are_each_one_step() {
    let desktop = Desktop::new();
    fs::write(desktop.path("two.json"), TWO_SOLIDS).unwrap();
    let mut program = Program::start(&desktop, "two.json --panel review");
    let solids = |screen: &Picture| screen.solid(BLUE).zip(screen.solid(YELLOW));
    let (cube, ball) = program.wait_to_see("two solids", solids);
    let start = program.save("start.json")["actors"].clone();

    // The button stays down over many frames.
    let [x, y] = ball;
    desktop.xdotool(&format!(
        "mousemove {x} {y} mousedown 1 mousemove {} {y}",
        x - 30
    ));
    program.wait_to_see("the ball follow", |screen| {
        screen.solid(YELLOW).filter(|now| now[0] < x - 20)
    });
    desktop.xdotool(&format!(
        "mousemove {} {y} mouseup 1",
        (2 * cube[0] + x) / 3
    ));
    program.wait_to_read("collision began");
    let dragged = program.save("dragged.json")["actors"].clone();

    desktop.click(FIRST_MESH_SWITCH);
    program.wait_to_read("hiding ball");
    program.wait_to_see("the cube alone", |screen| {
        (screen.solid(BLUE)).filter(|_| screen.count(YELLOW) + screen.count(GLOW) == 0)
    });
    let hidden = program.save("hidden.json")["actors"].clone();
    assert_eq!(hidden[1]["hide"], json!(["ball"]));
    assert_eq!(check(&desktop, "hidden.json")["collisions"], json!([]));

    desktop.xdotool("key Delete");
    let removed = program.save("removed.json")["actors"].clone();
    assert_eq!(removed.as_array().unwrap().len(), 1);
    desktop.xdotool("key 2");
    program.wait_to_read("opened Ball in a ring");

    for (step, before) in [&removed, &hidden, &dragged, &start]
        .into_iter()
        .enumerate()
    {
        desktop.xdotool("key ctrl+z");
        program.wait_to_read("Undid");
        assert_eq!(
            &program.save(&format!("undone-{step}.json"))["actors"],
            before
        );
    }
    program.wait_to_see("two solids again", solids);
    desktop.xdotool("key ctrl+z ctrl+shift+z ctrl+y");
    program.wait_to_read("Redid hiding ball");
    assert_eq!(program.save("redone.json")["actors"], hidden);
    program.quit("ctrl+q");
}

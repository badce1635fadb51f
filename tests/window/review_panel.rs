//! How much of a review shows, and the keys that hide its marks or would end it.

use std::fs;

use serde_json::json;

use crate::desktop::Desktop;
use crate::picture::{CROSSING, Colour, GLOW, Picture, STRIPES, is_about};
use crate::program::Program;

const ROW: Colour = |colour| is_about(colour, [36, 41, 53]) || is_about(colour, [48, 98, 178]);
const KNIGHT: &str = "builtin:knight --clip Clumsy --fps 10 --scan";

#[test]
fn ten_rows_fit_a_small_screen() {
    let desktop = Desktop::of_size("1280x720");
    let name = |index| format!("an actor with a name that is far too long for its row, {index}");
    let cube = |index: u32| {
        let place = f64::from(index);
        json!({"name": name(index), "model": "builtin:cube", "position": [0.7 * place, 0.1 * place, 0.1 * place]})
    };
    // The knight gives it a timeline, and the second scan a menu.
    let knight = json!({"model": "builtin:knight", "clip": "Clumsy", "position": [0, 0, -9]});
    let scene = json!({"actors": Vec::from_iter((0..14).map(cube).chain([knight]))});
    let scan = json!({"inputs": ["row.json"], "fps": 1});
    let project = json!({"occlide_project": 1, "scans": [scan, scan]});
    fs::write(desktop.path("row.json"), scene.to_string()).unwrap();
    fs::write(desktop.path("occlide.json"), project.to_string()).unwrap();

    let mut program = Program::start(&desktop, "occlide.json");
    program.wait_to_read("review: 13 rows");
    program.wait_to_see("ten whole rows", |screen| {
        // No words reach this column.
        let edge = screen.find(ROW, [983..984, 140..720]);
        let rows = edge.chunk_by(|above, below| above[1] + 1 == below[1]);
        (rows.filter(|row| row.len() >= 30).count() >= 10).then_some(())
    });
    program.quit("ctrl+q");
}

#[test]
fn one_key_hides_the_marks_and_shows_them() {
    let desktop = Desktop::new();
    let mut program = Program::start(&desktop, KNIGHT);
    program.wait_to_read("review: looking at");
    let is_marked = |screen: &Picture| {
        (screen.count(CROSSING) > 50 && screen.count(STRIPES) > 50).then_some(())
    };
    program.wait_to_see("the marks", is_marked);
    desktop.xdotool("key h");
    program.wait_to_see("no marks", |screen| {
        (screen.count(CROSSING) + screen.count(STRIPES) == 0).then_some(())
    });
    desktop.xdotool("key h");
    program.wait_to_see("the marks again", is_marked);
    program.quit("ctrl+q");

    let mut program = Program::start(&desktop, "builtin:cube builtin:ball --camera 0,2,4,0,0,0");
    program.wait_to_see("the glow", |screen| {
        (screen.count(GLOW) > 5000).then_some(())
    });
    desktop.xdotool("key h");
    program.wait_to_see("no glow", |screen| (screen.count(GLOW) == 0).then_some(()));
    program.quit("ctrl+q");
}

#[test]
fn a_key_that_would_end_the_review_asks_first() {
    let desktop = Desktop::new();
    let mut program = Program::start(&desktop, "builtin:knight --clip Clumsy --fps 10");
    // That leaves a step to undo which changes the actors.
    desktop.xdotool("key n d Delete s");
    program.wait_to_read("review: looking at");
    for keys in ["3", "0", "n Delete", "d", "ctrl+z"] {
        desktop.xdotool(&format!("key {keys}"));
        program.wait_for_dialog(true);
        desktop.xdotool("key Escape");
        program.wait_for_dialog(false);
    }
    desktop.xdotool("key Down");
    program.wait_to_read("review: looking at");

    desktop.xdotool("key 1");
    program.wait_for_dialog(true);
    desktop.xdotool("key Return");
    program.wait_to_read("opened Two solids");
    program.quit("ctrl+q");
}

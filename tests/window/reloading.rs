//! Files that change while they are open.

use std::fs;

use crate::desktop::Desktop;
use crate::picture::CROSSING;
use crate::program::Program;

const KNIGHT: &[u8] = include_bytes!("../../assets/knight.glb");

#[test]
fn a_review_keeps_its_place_through_a_half_written_export() {
    let desktop = Desktop::new();
    let export = |bytes: &[u8]| fs::write(desktop.path("hero.glb"), bytes).unwrap();
    export(KNIGHT);
    let mut program = Program::start(&desktop, "hero.glb --clip Clumsy --fps 15 --scan");
    program.wait_to_read("review: looking at");
    desktop.xdotool("key Down");
    let line = program.wait_to_read("review: looking at");
    let row = line.split_once("looking at ").unwrap().1;
    // Neither the time nor the camera is then the one that a visit to the row would give.
    desktop.xdotool("key Right f");
    let before = program.save("before.json");

    export(&KNIGHT[..KNIGHT.len() / 2]);
    program.wait_to_read("hero.glb is shown as it was");
    assert_eq!(program.save("meanwhile.json"), before);

    export(KNIGHT);
    program.wait_to_read("Reloaded hero.glb");
    program.wait_to_read(&format!("review: back at {row}"));
    assert_eq!(program.save("after.json"), before);
    desktop.xdotool("key Up");
    program.wait_to_see("another clash", |screen| {
        (screen.count(CROSSING) > 50).then_some(())
    });
    program.quit("ctrl+q");
}

#[test]
fn a_clip_file_is_followed_through_a_half_written_export() {
    let desktop = Desktop::new();
    let export = |bytes: &[u8]| fs::write(desktop.path("moves.glb"), bytes).unwrap();
    export(KNIGHT);
    let words = "builtin:knight --animation moves.glb --time 0.2";
    let mut program = Program::start(&desktop, words);
    let before = program.save("before.json");
    export(b"glTF");
    assert!(
        program
            .wait_to_read("is shown as it was")
            .contains("moves.glb")
    );
    export(KNIGHT);
    program.wait_to_read("Reloaded");
    assert_eq!(program.save("after.json"), before);
    program.quit("ctrl+q");
}

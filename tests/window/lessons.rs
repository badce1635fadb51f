//! The lessons, the inspector and the comparison.

use crate::desktop::Desktop;
use crate::picture::{BLUE, GLOW, Picture, Point, YELLOW, is_about};
use crate::program::{Program, check};

const TWO_SOLIDS_BUTTON: Point = [250, 18];

fn glows(screen: &Picture) -> Option<()> {
    (screen.count(GLOW) > 5000).then_some(())
}

/// The inspector's next figures: the pixels that pass each query, then what each query counted.
fn next_inspection(program: &mut Program) -> [[u32; 2]; 2] {
    let line = program.wait_to_read("inspector: ");
    let numbers: Vec<u32> = line
        .split_whitespace()
        .filter_map(|word| word.parse().ok())
        .collect();
    [[numbers[0], numbers[1]], [numbers[2], numbers[3]]]
}

#[test]
fn a_lesson_is_opened_changed_saved_and_reopened() {
    let desktop = Desktop::new();
    let mut program = Program::start(&desktop, "--lesson ring");
    desktop.click(TWO_SOLIDS_BUTTON);
    program.wait_to_read("opened Two solids");
    let solids = |screen: &Picture| screen.solid(BLUE).zip(screen.solid(YELLOW));
    let (cube, ball) = program.wait_to_see("two solids", solids);
    program.save("apart.json");

    desktop.drag(1, ball, [(ball[0] + 3 * cube[0]) / 4, cube[1]]);
    program.wait_to_see("the glow", glows);
    let saved = program.save("touching.json");
    assert_eq!(
        (&saved["method"], &saved["views"]),
        (&"basic".into(), &"z".into())
    );
    assert_eq!(
        check(&desktop, "apart.json")["collisions"]
            .as_array()
            .unwrap()
            .len(),
        0
    );
    assert_eq!(
        check(&desktop, "touching.json")["collisions"][0]["b"],
        "ball"
    );

    program.enter_path("ctrl+o", "apart.json");
    program.wait_to_read("opened apart.json");
    program.wait_to_see("two solids again", solids);
    program.enter_path("ctrl+o", "touching.json");
    program.wait_to_read("opened touching.json");
    program.wait_to_see("the glow again", glows);
    assert_eq!(program.save("again.json")["actors"], saved["actors"]);
    program.quit("ctrl+q");
}

#[test]
fn the_inspector_s_passed_pixels_are_what_the_queries_count() {
    let desktop = Desktop::new();
    let mut program = Program::start(&desktop, "--lesson solids");
    let [passed, counted] = next_inspection(&mut program);
    assert!(passed[0] > 1000 && passed[1] == 0, "{passed:?}");
    assert_eq!(passed, counted);
    let is_passed = |colour| is_about(colour, [104, 226, 150]);
    let shown = |screen: &Picture| {
        [890..1044, 1044..1200].map(|side| screen.find(is_passed, [side, 40..600]).len())
    };
    let [_, b_to_a] = program.wait_to_see("passed pixels", |screen| {
        Some(shown(screen)).filter(|shown| shown[0] > 500)
    });
    assert_eq!(b_to_a, 0);

    desktop.xdotool("key 4");
    let [passed, counted] = next_inspection(&mut program);
    assert!(passed[0] > 1000 && passed[1] > 1000, "{passed:?}");
    assert_eq!(passed, counted);
    program.quit("ctrl+q");
}

#[test]
fn each_lesson_shows_what_it_says() {
    let desktop = Desktop::new();
    let mut program = Program::start(&desktop, "--lesson ring");
    let collides = |program: &mut Program, name: &str, flags: &[&str]| {
        let mut check = desktop.command(crate::program::OCCLIDE);
        let status = check
            .args(["check", name])
            .args(flags)
            .output()
            .unwrap()
            .status;
        assert_ne!(status.code(), Some(2), "{}", program.log());
        status.code() == Some(1)
    };
    program.wait_to_see("a false hit", glows);
    program.save("ring.json");
    assert!(!collides(&mut program, "ring.json", &["--method", "exact"]));

    // The comparison marks boxes and basic, and neither fitted nor exact.
    desktop.xdotool("key c");
    let is_wrong = |colour| is_about(colour, [255, 120, 150]);
    let marked = |screen: &Picture| {
        [900, 973, 1047, 1120]
            .map(|left| screen.find(is_wrong, [left..left + 68, 40..600]).len() > 200)
    };
    program.wait_to_see("two marks", |screen| {
        (marked(screen) == [true, true, false, false]).then_some(())
    });
    desktop.xdotool("key i m");
    program.wait_to_read("ring × ball: collision ended");
    let [passed, counted] = next_inspection(&mut program);
    assert!(
        passed[0] > 0 && passed[1] == 0 && counted[1] == 0,
        "{passed:?} {counted:?}"
    );

    desktop.xdotool("key 3");
    program.wait_to_read("cup × ball: collision began");
    program.save("cup.json");
    assert!(!collides(&mut program, "cup.json", &["--views", "xyz"]));

    desktop.xdotool("key 4");
    program.wait_to_read("cube × ball: collision began");
    // Keys that share a frame with the dialog's own must not be typed into it.
    program.enter_path("--delay 0 m m ctrl+s", "inside.json");
    program.wait_to_read("Saved inside.json");
    program.wait_for_dialog(false);
    assert_eq!(
        check(&desktop, "inside.json")["collisions"][0]["contained"],
        "ball"
    );

    desktop.xdotool("key 5");
    program.wait_to_read("opened A crowd");
    program.wait_to_read("collision began");
    program.quit("ctrl+q");
}

#[test]
fn the_lessons_fold_away_once_a_model_is_open() {
    let desktop = Desktop::new();
    let mut program = Program::start(&desktop, "builtin:ring");
    let has_buttons = |screen: &Picture| {
        let is_button = |colour| is_about(colour, [48, 54, 68]);
        screen.find(is_button, [200..600, 10..11]).len() > 100
    };
    program.wait_to_see("the ring", |screen| screen.solid(BLUE));
    assert!(!has_buttons(&desktop.screen()));
    desktop.xdotool("key 1");
    program.wait_to_see("the lessons", |screen| has_buttons(screen).then_some(()));
    program.quit("ctrl+q");
}

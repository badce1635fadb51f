//! What the picture marks, and that the words around it agree.

use tempfile::TempDir;

use crate::desktop::Desktop;
use crate::picture::{Area, COLLIDING, CROSSING, Colour, GLOW, Picture, STRIPES};
use crate::program::{OCCLIDE, Program, TWO_SOLIDS, without_display};

/// The words of the banner, and the first line of the list of results.
const BANNER: Area = [276..600, 48..72];
const FIRST_RESULT: Area = [10..250, 224..242];
/// Thin letters in the colour of a collision never quite reach it.
const WARM_WORDS: Colour = |[red, _, blue]| red > 180 && red > blue + 90;
/// Those in the colour of what is untested.
const VIOLET_WORDS: Colour = |[red, green, blue]| blue > 170 && blue > green + 50 && red > green;

/// How many pixels of the built-in knight's picture show a crossing, stripes and the glow.
fn marks_on_knight(flags: &str) -> [usize; 3] {
    let folder = TempDir::new().unwrap();
    let words = format!("builtin:knight --frames 1 --screenshot a.png {flags}");
    let output = without_display(&folder, &words);
    assert!(output.status.success(), "{output:?}");
    let picture = Picture::open(&folder.path().join("a.png"));
    [CROSSING, STRIPES, GLOW].map(|colour| picture.find(colour, picture.whole()).len())
}

#[test]
fn within_one_actor_a_clash_is_marked_and_a_crease_is_not() {
    let at = |flags: &str| marks_on_knight(&format!("--clip Clumsy {flags}"));
    let [_, _, own_orange] = at("--time 0");
    assert_eq!(at("--self --time 0"), [0, 0, own_orange]);
    assert!(at("--self --time 0 --near 0")[0] > 300);

    let [crossing, stripes, orange] = at("--self --time 0.77");
    assert!(crossing > 20 && stripes > 20, "{crossing} {stripes}");
    assert!(orange < own_orange + 300, "it glows: {orange} pixels");
    for unmarked in ["--ignore Sword", "--mark head hips"] {
        let [crossing, stripes, _] = at(&format!("--self --time 0.77 {unmarked}"));
        assert_eq!([crossing, stripes], [0, 0], "{unmarked}");
    }
}

#[test]
fn what_sinks_below_the_floor_is_marked() {
    assert!(marks_on_knight("--time 0 --floor 0.1")[0] > 50);
    assert_eq!(marks_on_knight("--time 0 --floor -0.1")[0], 0);
}

#[test]
fn the_timeline_marks_a_clash_within_one_actor_and_no_crease() {
    let desktop = Desktop::new();
    let mut program = Program::start(&desktop, "builtin:knight --self --clip Clumsy --time 0");
    let marks = program.wait_to_see("a mark", |screen| {
        Some(screen.find(COLLIDING, [0..1200, 620..621])).filter(|marks| marks.len() > 30)
    });
    // The track starts at 190, and the clip is clear for its first third.
    assert!(marks[0][0] > 400, "{:?}", marks[0]);
    assert_eq!(desktop.screen().count(CROSSING), 0);
    desktop.click(marks[20]);
    program.wait_to_see("the clash and the banner", |screen| {
        let is_told = !screen.find(WARM_WORDS, BANNER).is_empty();
        (is_told && screen.count(STRIPES) > 10).then_some(())
    });
    program.quit("ctrl+q");
}

#[test]
fn the_timeline_marks_a_clash_with_what_an_actor_carries() {
    let desktop = Desktop::new();
    let scene = r#"{"actors": [
        {"name": "hero", "model": "builtin:knight", "clip": "Clumsy"},
        {"model": "builtin:cube", "attach": {"to": "hero", "node": "head"}}
    ]}"#;
    std::fs::write(desktop.path("boxed.json"), scene).unwrap();
    let mut program = Program::start(&desktop, "boxed.json --self --time 0");
    // The knight alone is clear here, but the cube cuts his body in every frame.
    program.wait_to_see("early marks", |screen| {
        (screen.find(COLLIDING, [220..380, 620..621]).len() > 100).then_some(())
    });
    program.quit("ctrl+q");
}

/// A report comes a frame after its glow, so each start and end of a collision is a chance to differ.
#[test]
fn the_banner_the_glow_and_the_list_agree_in_every_frame() {
    const FRAMES: usize = 20;
    let desktop = Desktop::new();
    for flags in ["--method exact", "--self"] {
        let words = format!("--frames {FRAMES} --fps 3 --record frames --validate {flags}");
        let mut command = desktop.command(OCCLIDE);
        command.env("WINIT_X11_SCALE_FACTOR", "1");
        let output = command.args(words.split(' ')).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let says = |frame: usize| {
            let picture = Picture::open(&desktop.path(&format!("frames/{frame:05}.png")));
            let has = |colour: Colour, area| !picture.find(colour, area).is_empty();
            let [banner, list] = [BANNER, FIRST_RESULT].map(|area| has(WARM_WORDS, area));
            let glows = picture.count(GLOW) > 5000;
            assert_eq!([banner, list], [glows; 2], "{flags}: frame {frame}");
            glows
        };
        let glows = Vec::from_iter((2..=FRAMES).map(says));
        let changes = glows.windows(2).filter(|pair| pair[0] != pair[1]).count();
        assert!(changes >= 3, "{flags}: {glows:?}");
    }
}

#[test]
fn the_banner_gives_no_all_clear_for_an_actor_that_is_not_tested() {
    let desktop = Desktop::new();
    std::fs::write(desktop.path("two.json"), TWO_SOLIDS).unwrap();
    let says_untested = |input: &str| {
        let words = format!("{input} --time 0 --frames 6 --screenshot a.png --validate");
        let mut command = desktop.command(OCCLIDE);
        command.env("WINIT_X11_SCALE_FACTOR", "1");
        assert!(command.args(words.split(' ')).status().unwrap().success());
        let picture = Picture::open(&desktop.path("a.png"));
        picture.find(VIOLET_WORDS, BANNER).len() > 50
    };
    let inputs = ["builtin:knight", "builtin:knight --self", "two.json"];
    assert_eq!(inputs.map(says_untested), [true, false, false]);
}

//! The review: scanning, stepping through the clashes, and accepting one.

use std::fs;

use serde_json::Value;

use crate::desktop::Desktop;
use crate::picture::{
    Area, COLLIDING, CROSSING, Colour, GLOW, Picture, Point, SCENE, STRIPES, is_about,
};
use crate::program::{OCCLIDE, Program};

const PANEL: Area = [895..1195, 40..585];
/// A column of the list that no words reach.
const ROW_EDGES: Area = [903..904, 150..585];
const LIT: Colour = |colour| is_about(colour, [48, 98, 178]);
const UNLIT_ROW: Colour = |colour| is_about(colour, [36, 41, 53]);
const ACCEPTED: Colour = |[red, green, blue]| green > 190 && green > red + 70 && green > blue + 40;
const BASELINE: &str = "knight.baseline.jsonl";
/// In the dialog's list of files.
const FIRST_FILE: Point = [500, 222];

/// The command's exit status, and its JSON.
fn scan_knight(desktop: &Desktop, flags: &str) -> (i32, Value) {
    let words = format!("scan builtin:knight --self --json --validate {flags}");
    let mut command = desktop.command(OCCLIDE);
    let output = command.args(words.split_whitespace()).output().unwrap();
    let json = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    (output.status.code().unwrap(), json)
}

/// The words after `occlide` in each row's command, unquoted, in the report's order.
fn commands(desktop: &Desktop, report: &str) -> Vec<String> {
    let page = fs::read_to_string(desktop.path(report)).unwrap();
    let page = page
        .replace("<span>", "")
        .replace("</span>", "")
        .replace('\'', "");
    let commands = page.split(">occlide ").skip(1);
    commands
        .map(|rest| rest.split_once('<').unwrap().0.trim().into())
        .collect()
}

fn value_of<'a>(command: &'a str, flag: &str) -> &'a str {
    let after = &command.split_once(flag).unwrap().1[1..];
    after.split(' ').next().unwrap()
}

/// Fails unless the window shows the clip, the time and the camera that a row's command names.
fn assert_shows(program: &mut Program, command: &str, file: &str) {
    let saved = program.save(file);
    let actor = &saved["actors"][0];
    assert_eq!(actor["clip"], value_of(command, "--clip"));
    let [eye, target] = ["position", "target"].map(|key| saved["camera"][key].as_array().unwrap());
    let shown = [&actor["time"]].into_iter().chain(eye).chain(target);
    let shown = Vec::from_iter(shown.chain([&saved["camera"]["fov"]]));
    let wanted = ["--time", "--camera"].map(|flag| value_of(command, flag).split(','));
    let wanted = Vec::from_iter(wanted.into_iter().flatten());
    assert_eq!(shown.len(), wanted.len());
    for (shown, wanted) in shown.into_iter().zip(wanted) {
        let gap = shown.as_f64().unwrap() - wanted.parse::<f64>().unwrap();
        assert!(gap.abs() < 1e-3, "{saved} is not {command}");
    }
}

/// A clash is marked, on a knight that does not glow, and on the timeline.
fn is_marked(screen: &Picture) -> Option<()> {
    let is_on_timeline = screen.find(COLLIDING, [0..1200, 616..617]).len() > 5;
    let has_marks = screen.count(CROSSING) > 50 && screen.count(STRIPES) > 50;
    (is_on_timeline && has_marks && screen.count(GLOW) < 5000).then_some(())
}

#[test]
fn a_clash_is_found_visited_accepted_and_taken_back() {
    let desktop = Desktop::new();
    let (_, found) = scan_knight(&desktop, "--clips Clumsy --report report.html");
    let rows = commands(&desktop, "report.html");
    assert!(rows.len() >= 2, "{rows:?}");

    let mut program = Program::start(&desktop, "builtin:knight --clip Clumsy");
    desktop.xdotool("key r");
    let button = program.wait_to_see("the Scan button", |screen| {
        (screen.find(LIT, PANEL).get(200)).copied()
    });
    desktop.click(button);
    program.wait_to_read(&format!("review: {} rows, 0 accepted", rows.len()));
    program.wait_to_read("review: looking at");
    program.wait_to_see("the worst clash", is_marked);
    assert_shows(&mut program, &rows[0], "first.json");

    desktop.click(desktop.screen().find(UNLIT_ROW, ROW_EDGES)[10]);
    program.wait_to_read("review: looking at");
    assert_shows(&mut program, &rows[1], "second.json");
    // A drag on the character turns the camera, and leaves the character where it was scanned.
    let crossing = desktop.screen().find(CROSSING, SCENE);
    desktop.drag(1, [576, 320], [700, 320]);
    program.wait_to_see("the camera turn", |screen| {
        (screen.find(CROSSING, SCENE) != crossing).then_some(())
    });
    let turned = program.save("turned.json");
    assert_eq!(turned["actors"][0].get("position"), None, "{turned}");
    desktop.xdotool("key Up");
    program.wait_to_read("review: looking at");
    assert_shows(&mut program, &rows[0], "first-again.json");

    // The key that opens the dialog must not be typed into its note.
    program.enter_path("a", "the-\"gag\"");
    program.wait_to_read("1 accepted");
    let shows_accepted = |is_wanted| {
        move |screen: &Picture| (screen.find(ACCEPTED, PANEL).is_empty() != is_wanted).then_some(())
    };
    program.wait_to_see("the note", shows_accepted(true));
    let written = fs::read(desktop.path(BASELINE)).unwrap();
    let (status, judged) = scan_knight(&desktop, &format!("--clips Clumsy --baseline {BASELINE}"));
    assert_eq!(status, 1, "the other rows are still new");
    let clashes = judged["clashes"].as_array().unwrap();
    assert_eq!(clashes.len(), found["clashes"].as_array().unwrap().len());
    for clash in clashes {
        let is_accepted = clash["event"] == 1;
        assert_eq!(clash["baseline"] == "known", is_accepted, "{clash}");
        assert_eq!(clash["note"] == "the-\"gag\"", is_accepted, "{clash}");
    }

    desktop.xdotool("key ctrl+z");
    program.wait_to_read("Undid accepting");
    assert!(!desktop.path(BASELINE).exists());
    program.wait_to_see("no note", shows_accepted(false));
    desktop.xdotool("key ctrl+y");
    program.wait_to_read("Redid accepting");
    assert_eq!(fs::read(desktop.path(BASELINE)).unwrap(), written);

    // A second acceptance keeps the first, and undoing it restores the file.
    // The arrow shares a frame with the dialog's key, and the note must still get the typing.
    program.enter_path("--delay 0 Down a", "too");
    program.wait_to_read("Accepted");
    assert_ne!(fs::read(desktop.path(BASELINE)).unwrap(), written);
    program.wait_for_dialog(false);
    desktop.xdotool("key ctrl+z");
    program.wait_to_read("Undid accepting");
    assert_eq!(fs::read(desktop.path(BASELINE)).unwrap(), written);

    // Somebody else's change is never undone.
    let theirs = [&written[..], b"\n"].concat();
    fs::write(desktop.path(BASELINE), &theirs).unwrap();
    desktop.xdotool("key ctrl+z");
    program.wait_to_read("has been changed since");
    assert_eq!(fs::read(desktop.path(BASELINE)).unwrap(), theirs);
    program.quit("ctrl+q");
}

#[test]
fn a_saved_scan_is_browsed_to_and_a_row_s_command_shows_the_same() {
    let desktop = Desktop::new();
    let flags = "--clips Clumsy --from 0.2 --fps 20 --ignore plume* --report report.html";
    let (_, found) = scan_knight(&desktop, flags);
    fs::create_dir(desktop.path("scans")).unwrap();
    fs::write(desktop.path("scans/clumsy.json"), found.to_string()).unwrap();
    let row = commands(&desktop, "report.html").remove(0);

    let mut program = Program::start(&desktop, "builtin:knight");
    desktop.xdotool("key ctrl+o");
    program.wait_for_dialog(true);
    desktop.click(FIRST_FILE);
    program.wait_to_read("browsing scans");
    desktop.click(FIRST_FILE);
    program.wait_to_see("the chosen file", |screen| {
        let [x, y] = FIRST_FILE.map(|along| along as u32);
        screen.find(LIT, [x + 200..x + 201, y..y + 1]).pop()
    });
    desktop.click(FIRST_FILE);
    program.wait_to_read("review: looking at");
    program.wait_to_see("the clash", is_marked);
    // The next dialog starts in the folder that was browsed to.
    assert_shows(
        &mut program,
        &row,
        desktop.path("reviewed.json").to_str().unwrap(),
    );
    let reviewed = desktop.screen();

    // The scan is an input now, and nothing is written over it.
    program.enter_path("ctrl+s", "scans/clumsy.json");
    program.wait_to_read("That file exists");
    desktop.xdotool("key Return");
    program.wait_to_read("it would replace");
    program.quit("ctrl+q");

    let mut program = Program::start(&desktop, &format!("{row} --panel review"));
    program.wait_to_see("the same crossing", |screen| {
        let [now, then] = [screen, &reviewed].map(|one| one.find(CROSSING, one.whole()));
        let shared = now.iter().filter(|point| then.contains(point)).count();
        (10 * shared > 9 * now.len().max(then.len())).then_some(())
    });
    assert_shows(&mut program, &row, "commanded.json");
    program.quit("ctrl+q");
}

#[test]
fn the_window_obeys_during_a_long_scan_and_can_quit_it() {
    let desktop = Desktop::new();
    // Over half a million frames.
    let mut program = Program::start(&desktop, "builtin:knight --clip Clumsy --fps 300000");
    desktop.xdotool("key s");
    program.wait_to_read("review: started");
    program.wait_to_see("the bar of progress", |screen| {
        (screen.find(LIT, PANEL).len() > 20).then_some(())
    });
    assert_eq!(
        program.save("meanwhile.json")["actors"][0]["clip"],
        "Clumsy"
    );
    assert!(!program.log().contains("rows"), "{}", program.log());
    program.quit("ctrl+q");
}

#[test]
fn the_scan_of_another_model_is_refused() {
    let desktop = Desktop::new();
    let (_, found) = scan_knight(&desktop, "--from 0.7 --to 0.8 --clips Clumsy");
    fs::write(desktop.path("knight.json"), found.to_string()).unwrap();
    let mut program = Program::start(&desktop, "builtin:dragon");
    let before = program.save("before.json");
    program.enter_path("ctrl+o", "knight.json");
    assert!(program.wait_to_read("warning: ").contains("knight.json"));
    let after = program.save("after.json");
    assert_eq!(after["actors"][0]["scale"], before["actors"][0]["scale"]);
    program.quit("ctrl+q");
}

#[test]
fn scanning_again_reads_the_files_as_they_are_now() {
    let desktop = Desktop::new();
    let assets = concat!(env!("CARGO_MANIFEST_DIR"), "/assets");
    let put =
        |model: &str| fs::copy(format!("{assets}/{model}.glb"), desktop.path("hero.glb")).unwrap();
    put("dragon");
    let mut program = Program::start(&desktop, "hero.glb --fps 5");
    desktop.xdotool("key s");
    program.wait_to_read("review: 0 rows");
    put("knight");
    desktop.xdotool("key s");
    assert!(!program.wait_to_read(" rows").contains(" 0 rows"));
    program.quit("ctrl+q");

    let write = |x: f64| {
        let scene = format!(
            r#"{{"actors": [{{"model": "builtin:cube"}}, {{"model": "builtin:ball", "position": [{x}, 0, 0]}}]}}"#
        );
        fs::write(desktop.path("scene.json"), scene).unwrap();
    };
    write(0.5);
    let mut program = Program::start(&desktop, "scene.json --scan");
    program.wait_to_read("review: 1 rows");
    write(5.0);
    desktop.xdotool("key s");
    program.wait_to_read("review: 0 rows");
    program.quit("ctrl+q");
}

//! Reviews that come from files: a project's scans, and stored scans with clips of other files.

use std::fs;

use serde_json::json;

use crate::desktop::Desktop;
use crate::picture::{Point, is_about};
use crate::program::{OCCLIDE, Program, without_display};

const SCAN_MENU: Point = [1040, 56];
const FIRST_SCAN: Point = [1040, 86];

/// Stores what `scan --json` prints.
fn store_scan(desktop: &Desktop, words: &str, name: &str) {
    let mut command = desktop.command(OCCLIDE);
    let output = command
        .args(["scan", "--json"])
        .args(words.split(' '))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    fs::write(desktop.path(name), output.stdout).unwrap();
}

fn write_project(desktop: &Desktop) {
    let project = json!({"occlide_project": 1, "scans": [
        {"inputs": ["builtin:cube", "builtin:ring", "builtin:ball"]},
        {"inputs": ["builtin:knight"], "clips": ["Clumsy"], "fps": 5, "baseline": "known.jsonl"},
    ]});
    fs::write(desktop.path("occlide.json"), project.to_string()).unwrap();
}

#[test]
fn a_project_s_scan_shares_its_baseline_with_the_command_and_another_can_be_chosen() {
    let desktop = Desktop::new();
    write_project(&desktop);
    store_scan(&desktop, "--project --update-baseline", "all.json");
    for review in ["--review all.json", ""] {
        let words = format!("occlide.json --project-scan 2 {review}");
        let mut program = Program::start(&desktop, &words);
        let line = program.wait_to_read(" rows, ");
        let numbers = Vec::from_iter(line.split(' ').filter_map(|word| word.parse::<u32>().ok()));
        assert!(numbers[0] > 0 && numbers[0] == numbers[1], "{line}");

        desktop.click(SCAN_MENU);
        program.wait_to_see("the open scan, lit in the menu", |screen| {
            let is_lit = |colour| is_about(colour, [48, 98, 178]);
            (screen.find(is_lit, [1100..1101, 95..125]).len() > 10).then_some(())
        });
        desktop.click(FIRST_SCAN);
        program.wait_to_read("opened builtin:cube");
        assert!(program.wait_to_read(" rows, ").contains(" 0 accepted"));
        program.quit("ctrl+q");
    }
}

#[test]
fn what_contradicts_a_project_is_refused() {
    let desktop = Desktop::new();
    write_project(&desktop);
    fs::write(
        desktop.path("slip.json"),
        r#"{"occlide_project": 1, "scnas": []}"#,
    )
    .unwrap();
    for (words, cause) in [
        ("occlide.json --project-scan 3", "holds 2 scans"),
        ("occlide.json --floor 0", "has the scan's options"),
        ("builtin:cube --project-scan 1", "needs a project file"),
        ("slip.json", "unknown field `scnas`"),
        ("occlide.json --screenshot occlide.json", "it would replace"),
    ] {
        let output = without_display(desktop.path(""), words);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && said.contains(cause),
            "{words}: {said}"
        );
    }
}

#[test]
fn a_stored_scan_brings_the_clips_that_it_was_made_with() {
    let desktop = Desktop::new();
    fs::create_dir(desktop.path("art")).unwrap();
    let knight = include_bytes!("../../assets/knight.glb");
    for name in ["art/hero.glb", "art/moves.glb"] {
        fs::write(desktop.path(name), knight).unwrap();
    }
    let words = "art/hero.glb --animation art/moves.glb --clips Clumsy --fps 5";
    store_scan(&desktop, words, "found.json");
    fs::rename(desktop.path("art"), desktop.path("moved")).unwrap();

    for is_typed in [true, false] {
        let review = if is_typed { "--review found.json" } else { "" };
        let mut program = Program::start(&desktop, &format!("moved/hero.glb {review}"));
        if !is_typed {
            program.enter_path("ctrl+o", "found.json");
        }
        program.wait_to_read("review: looking at");
        let saved = program.save(&format!("{is_typed}.json"));
        assert_eq!(saved["actors"][0]["animations"], json!(["moved/moves.glb"]));
        program.quit("ctrl+q");
    }
}

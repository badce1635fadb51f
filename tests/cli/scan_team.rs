//! A scan in a team: the baseline that reads well in a diff, notes, the project file and JUnit.

use occlide::scan::{Baseline, Job, Scan, Standing};
use occlide::scene::Scene;
use occlide::{Config, Error, World};
use serde_json::{Value, json};

use crate::models::{self, planted};
use crate::report::between;
use crate::sandbox::{Sandbox, items};

const SCAN: &str = "scan puppet.gltf --self --clips 'S*' --fps 10";

fn lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn an_updated_baseline_is_sorted_and_keeps_its_notes_and_other_clips() {
    let sandbox = Sandbox::new();
    let update = format!("{SCAN} --baseline known.jsonl --update-baseline");
    sandbox.run(&update).exits(0);
    let text = sandbox.read("known.jsonl");
    let [heading, slap, _, stab] = lines(&text).try_into().unwrap();
    let settings = json!({"fps": 10.0, "from": 0.0, "method": "exact", "self": true});
    assert_eq!(
        heading,
        json!({"occlide_baseline": 2, "settings": settings, "ranked_by_area": true})
    );
    assert_eq!(
        json!([slap["clip"], stab["clip"], stab["size"], stab["seconds"]]),
        json!(["Slap", "Stab", 0.32, 0.7])
    );

    let noted = format!(
        "{},\"note\":\"<b>meant</b>\"}}\n",
        text.trim_end().trim_end_matches('}')
    );
    sandbox.write(
        "known.jsonl",
        format!("\u{feff}{}", noted.replace('\n', "\r\n")),
    );
    let ran = sandbox
        .run(&format!(
            "{SCAN} --baseline known.jsonl --report report.html"
        ))
        .exits(0);
    assert_eq!(
        ran.stdout.matches("<b>meant</b>").count(),
        1,
        "{}",
        ran.stdout
    );
    assert!(sandbox.read("report.html").contains("&lt;b&gt;meant"));
    for scan in [&update, &update.replace("S*", "Slap")] {
        sandbox.run(scan).exits(0);
        assert_eq!(sandbox.read("known.jsonl"), noted);
    }
    sandbox.run(&format!("{update} --hide Sword")).exits(0);
    assert_eq!(sandbox.read("known.jsonl"), noted);
}

#[test]
fn only_the_new_form_minds_a_clash_that_is_deeper_or_lasts_longer() {
    let sandbox = Sandbox::new();
    // The cubes' curve is 3.6 + 2 * overlap long, and their depth is the overlap.
    let write_hero = |overlap: f32, seconds: f32| {
        let x = 1.0 - overlap;
        let keys = [(0.0, x), (seconds, x), (seconds + 0.01, 3.0), (2.0, 3.0)];
        sandbox.write(
            "hero.gltf",
            models::passers(&["Prop"], 0, &[("take", &keys)]).to_string(),
        );
    };
    let scan = "scan hero.gltf --self --near 0 --fps 10 --json";
    write_hero(0.03, 0.55);
    sandbox.write("old.json", sandbox.run(scan).exits(1).stdout);
    sandbox
        .run(&format!("{scan} --baseline new.jsonl --update-baseline"))
        .exits(0);
    for (overlap, seconds, standing) in [
        (0.04, 0.75, "known"),
        (0.3, 0.55, "grown"),
        (0.03, 1.55, "grown"),
    ] {
        write_hero(overlap, seconds);
        let found = ["old.json", "new.jsonl"].map(|baseline| {
            sandbox.run(&format!("{scan} --baseline {baseline}")).json()["clashes"][0]["baseline"].take()
        });
        assert_eq!(found, ["known", standing], "{overlap} {seconds}");
    }
}

#[test]
fn a_baseline_is_never_written_over_other_work_or_after_a_failure() {
    let sandbox = Sandbox::new();
    let heading = "{\"occlide_baseline\":2}\n";
    sandbox.write("known.jsonl", heading);
    sandbox.write("later.jsonl", "{\"occlide_baseline\":3}");
    sandbox.write("cut.jsonl", format!("{heading}{{\"a\":\"x\"}}\n"));
    sandbox.write_scenes(&[
        json!({"actors": [{"model": "puppet.gltf"}]}),
        json!({"actors": [{"model": "gone.glb"}]}),
    ]);
    for (flags, cause) in [
        ("puppet.gltf --update-baseline", "needs a file"),
        (
            "puppet.gltf --update-baseline --baseline cube.gltf",
            "cube.gltf",
        ),
        (
            "puppet.gltf --update-baseline --baseline later.jsonl",
            "its format is 3",
        ),
        (
            "puppet.gltf --update-baseline --baseline cut.jsonl",
            "line 2: missing field `b`",
        ),
        (
            "puppet.gltf --update-baseline --baseline out --junit ./out",
            "two purposes",
        ),
        (
            "puppet.gltf --junit known.jsonl",
            "would replace a scan's baseline",
        ),
        (
            "scene.json --self --update-baseline --baseline known.jsonl",
            "known.jsonl was not written",
        ),
    ] {
        sandbox
            .run(&format!("scan {flags}"))
            .exits(2)
            .says(&[cause]);
    }
    assert_eq!(sandbox.read("known.jsonl"), heading);
    assert_eq!(sandbox.read("cube.gltf"), models::cube("box").to_string());
}

#[test]
fn a_project_runs_its_scans_from_any_folder_and_tells_ci() {
    let sandbox = Sandbox::new();
    let mut puppet = models::puppet();
    puppet["animations"][1]["name"] = json!("Stab <&\"\u{1}");
    sandbox.write("game/art/puppet.gltf", puppet.to_string());
    let mut project = json!({
        "occlide_project": 1,
        "defaults": {"self": true, "all_clips": true, "fps": 10},
        "scans": [
            {"inputs": ["art\\puppet.gltf"], "ignore_pairs": [["hand", "thigh"]], "baseline": "puppet.jsonl"},
            {"inputs": ["../puppet.gltf"], "clips": ["Bend"], "near": "15%"},
        ],
    });
    sandbox.write("game/occlide.json", project.to_string());
    sandbox.write("game/puppet.jsonl", r#"{"occlide_baseline":2}"#);
    let scan = "scan --project game/occlide.json --junit results.xml";
    let results = sandbox
        .run(&format!("{scan} --json --report report.html"))
        .exits(1)
        .lines();
    let by_flags = "scan game/art/puppet.gltf --self --all-clips --fps 10 --ignore-pair hand thigh --baseline game/puppet.jsonl --json";
    assert_eq!(results[0], sandbox.run(by_flags).json());
    assert_eq!(
        json!([results[1]["frames"], results[1]["clashes"]]),
        json!([21, []])
    );
    assert_eq!(sandbox.read("report.html").matches("<section").count(), 2);

    let xml = sandbox.read("results.xml");
    let tests = between(&xml, "<testcase ", "</testcase>");
    assert_eq!(
        Vec::from_iter(tests.iter().map(|test| test.contains("<failure"))),
        [false, true, false, false]
    );
    assert!(
        tests[1].contains(r#"name="Stab &lt;&amp;&quot;\u{1}""#)
            && tests[1].contains("Body (head) × Sword in frames 7-13"),
        "{xml}"
    );
    assert!(
        xml.contains(r#"tests="3" failures="1" errors="0""#),
        "{xml}"
    );

    sandbox.run(&format!("{scan} --update-baseline")).exits(0);
    let mut in_its_folder = sandbox.command("scan --project");
    assert!(
        in_its_folder
            .current_dir(sandbox.path("game"))
            .output()
            .unwrap()
            .status
            .success()
    );

    project["scans"][1]["inputs"] = json!(["gone.glb"]);
    sandbox.write("game/occlide.json", project.to_string());
    sandbox.run(scan).exits(2).says(&["gone.glb"]);
    let xml = sandbox.read("results.xml");
    assert!(
        between(&xml, "<error ", ">")[0].contains("gone.glb") && !xml.contains("<failure"),
        "{xml}"
    );
}

#[test]
fn a_slip_in_a_project_file_is_named() {
    let sandbox = Sandbox::new();
    let of_scans = |scans| json!({"occlide_project": 1, "scans": scans});
    let shared = json!({"inputs": ["cube.gltf"], "baseline": "known.jsonl"});
    for (project, cause) in [
        (json!([]), "not a project file"),
        (json!({"occlide_project": 2, "new": 1}), "its version is 2"),
        (
            json!({"occlide_project": 1, "scan": []}),
            "unknown field `scan`",
        ),
        (of_scans(json!([])), "`scans` is empty"),
        (of_scans(json!([{}])), "scans[0] has no `inputs`"),
        (of_scans(json!([{"flor": 0}])), "unknown field `flor`"),
        (of_scans(json!([{"hide": ["[a"]}])), "scans[0]: hide[0]"),
        (of_scans(json!([{"fps": 0}])), "above zero"),
        (of_scans(json!([shared, shared])), "give each its own"),
    ] {
        sandbox.write("occlide.json", project.to_string());
        sandbox
            .run("scan --project")
            .exits(2)
            .says(&["occlide.json", cause]);
    }
    for flags in ["--fps 5", "--floor 0"] {
        sandbox
            .run(&format!("scan --project {flags}"))
            .exits(2)
            .says(&["cannot be used with"]);
    }
    sandbox.write(
        "occlide.json",
        of_scans(json!([{"inputs": ["cube.gltf"]}])).to_string(),
    );
    sandbox
        .run("scan --project --junit occlide.json")
        .exits(2)
        .says(&["would replace"]);
}

#[test]
fn a_program_runs_a_job_reopens_its_json_and_accepts_a_row() {
    let sandbox = Sandbox::new();
    sandbox.write("faulty.gltf", planted::faulty_puppet().to_string());
    let flags = "--self --clips Push --clips Faults --fps 4 --floor 0 --hide Cuff --ignore Rod";
    let printed = sandbox
        .run(&format!("scan faulty.gltf {flags} --json"))
        .stdout;
    let mut config = Config::default();
    config.validation = true;
    let mut world = World::new(config).unwrap();
    let job = json!({
        "inputs": [sandbox.path("faulty.gltf")], "self": true, "clips": ["Push", "Faults"], "fps": 4,
        "floor": 0, "hide": ["Cuff"], "ignore": ["Rod"],
    });
    let found = Job::from_json(&job.to_string())
        .unwrap()
        .run(&mut world, |_, _| Ok::<_, Error>(()));
    let [fresh] = found.unwrap().try_into().unwrap();
    assert_eq!(fresh.to_json(), printed.trim_end());

    sandbox.write("scan.json", &printed);
    let scene = Scene::open(sandbox.path("faulty.gltf")).unwrap();
    let (scan, mut findings) = Scan::reopen(&scene, sandbox.path("scan.json"), 0).unwrap();
    assert_eq!(format!("{findings:?}"), format!("{fresh:?}"));
    let again = scan.run(&mut world, |_, _| Ok::<_, Error>(())).unwrap();
    assert_eq!(again.to_json(), fresh.to_json());
    let other = Scene::open(sandbox.path("puppet.gltf")).unwrap();
    let error = Scan::reopen(&other, sandbox.path("scan.json"), 0).unwrap_err();
    assert!(
        error.to_string().contains(r#"the actor "faulty""#),
        "{error}"
    );

    let row = &fresh.rows()[0];
    let view = scan.view(&mut world, row.lead).unwrap();
    assert!(
        (view.camera.target[1] - 1.71).abs() < 1e-3 && view.shown.contains(&true),
        "{view:?}"
    );
    // The head and the sword are boxes.
    assert_eq!(
        scan.triangles(row.lead).map(|triangles| triangles.len()),
        [12, 12]
    );
    let mut baseline = Baseline::default();
    for note in ["first", "It is a ghost.", ""] {
        baseline.accept(0, &fresh, &row.clashes, note);
    }
    assert_eq!(items(&json!(lines(&baseline.to_text()))).len(), 2);
    baseline.judge(0, &scene, &mut findings);
    let rows = findings.rows();
    assert_eq!(
        (rows[0].standing(), rows[0].note()),
        (Some(Standing::Known), Some("It is a ghost."))
    );
    assert_eq!(findings.failing().count(), findings.clashes.len() - 1);
    assert_eq!(occlide::unstable::validation_messages(), [""; 0]);
}

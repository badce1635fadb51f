//! `--update-baseline` and `--prune-baseline` drop only what a scan has found mended.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::models::{self, Path};
use crate::sandbox::{Ran, Sandbox, items};

const FILE: &str = "known.jsonl";
const CLEAN: &[(f32, f32)] = &[(0.0, 3.0), (1.0, 4.0)];
const CLASHING: &[(f32, f32)] = &[(0.0, 3.0), (1.0, 0.5)];

fn write_hero(sandbox: &Sandbox, clips: &[Path]) {
    sandbox.write(
        "hero.gltf",
        models::passers(&["Prop"], 0, clips).to_string(),
    );
}

fn edit(sandbox: &Sandbox, words: &str, flag: &str) -> Ran {
    sandbox.run(&format!("scan {words} --baseline {FILE} --{flag}-baseline"))
}

fn lines(sandbox: &Sandbox) -> Vec<Value> {
    let text = sandbox.read(FILE);
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn write_lines(sandbox: &Sandbox, lines: &[Value]) {
    sandbox.write(
        FILE,
        String::from_iter(lines.iter().map(|line| format!("{line}\n"))),
    );
}

/// Accepts all that a scan finds, with a note on each line.
fn accept_with_notes(sandbox: &Sandbox, words: &str) {
    edit(sandbox, words, "update").exits(0);
    let mut all = lines(sandbox);
    for (number, line) in all
        .iter_mut()
        .filter(|line| line["a"].is_string())
        .enumerate()
    {
        line["note"] = json!(format!("note {number}"));
    }
    write_lines(sandbox, &all);
}

fn notes(sandbox: &Sandbox) -> Vec<String> {
    let all = lines(sandbox);
    let mut notes = Vec::from_iter(
        all.iter()
            .filter_map(|line| Some(line["note"].as_str()?.into())),
    );
    notes.sort();
    notes
}

#[test]
fn a_narrower_scan_keeps_every_line_and_says_why() {
    let sandbox = Sandbox::new();
    write_hero(&sandbox, &[("swing", CLASHING), ("thrust", CLASHING)]);
    accept_with_notes(&sandbox, "hero.gltf --fps 10");
    let accepted = sandbox.read(FILE);
    sandbox.write("renamed.gltf", sandbox.read("hero.gltf"));
    for (words, reason) in [
        (
            "hero.gltf --fps 10 --clips swing",
            "its clip was not scanned",
        ),
        ("hero.gltf --fps 10 --to 0.5", "--from or --to is narrower"),
        ("hero.gltf --fps 0.7", "--fps is lower"),
        (
            "hero.gltf --fps 10 --self --floor=-9 --hide Prop",
            "leaves it out",
        ),
        (
            "hero.gltf --fps 10 --self --floor=-9 --ignore Prop",
            "leaves it out",
        ),
        ("hero.gltf --fps 10 --between Body Body", "leaves it out"),
        ("hero.gltf --fps 10 --floor=-9", "--self is not given"),
        ("hero.gltf --fps 10 --min-size 50", "--min-size is larger"),
        ("slider.gltf --fps 10", "no actor \"hero\""),
        ("renamed.gltf --fps 10", "no actor \"hero\""),
    ] {
        for flag in ["update", "prune"] {
            sandbox.write(FILE, &accepted);
            let said = edit(&sandbox, words, flag).stdout;
            assert!(
                said.contains("0 dropped") && said.contains(reason),
                "{words}: {said}"
            );
            assert_eq!(notes(&sandbox), ["note 0", "note 1"], "{words}");
            sandbox
                .run(&format!("scan hero.gltf --fps 10 --baseline {FILE}"))
                .exits(0);
        }
    }
}

#[test]
fn a_mended_line_goes_and_is_named_and_pruning_accepts_nothing() {
    let sandbox = Sandbox::new();
    write_hero(
        &sandbox,
        &[("swing", CLASHING), ("thrust", CLASHING), ("wave", CLEAN)],
    );
    accept_with_notes(&sandbox, "hero.gltf");
    write_hero(
        &sandbox,
        &[("swing", CLEAN), ("thrust", CLASHING), ("wave", CLASHING)],
    );
    let said = edit(&sandbox, "hero.gltf", "prune").exits(1).stdout;
    assert!(
        said.contains("0 added, 0 changed, 1 kept, 1 dropped"),
        "{said}"
    );
    assert!(
        said.contains("dropped as mended swing") && said.contains("note 0"),
        "{said}"
    );
    assert_eq!(
        (notes(&sandbox), lines(&sandbox).len()),
        (vec!["note 1".into()], 2)
    );
    let said = edit(&sandbox, "hero.gltf", "update").exits(0).stdout;
    assert!(
        said.contains("1 added, 0 changed, 1 kept, 0 dropped") && said.contains("added wave"),
        "{said}"
    );
}

#[test]
fn a_scene_added_at_the_top_leaves_the_others_their_lines() {
    let sandbox = Sandbox::new();
    let scene = |x: f64| json!({"actors": [{"model": "cube.gltf"}, {"model": "cube.gltf", "position": [x, 0.1, 0.1]}]});
    sandbox.write_scenes(&[scene(0.9), scene(0.2)]);
    accept_with_notes(&sandbox, "scene.json");
    sandbox.write_scenes(&[scene(3.0), scene(0.9), scene(0.2)]);
    sandbox
        .run(&format!("scan scene.json --baseline {FILE}"))
        .exits(0);
    edit(&sandbox, "scene.json", "update").exits(0);
    let notes = Value::from_iter(lines(&sandbox).iter().map(|line| line["note"].clone()));
    assert_eq!(notes, json!([null, null, "note 0", null, "note 1"]));
}

#[test]
fn updates_at_once_lose_nothing_and_neither_does_a_note_typed_meanwhile() {
    let sandbox = Sandbox::new();
    let names = ["a", "b", "c", "d", "e"];
    write_hero(&sandbox, &names.map(|name| (name, CLASHING)));
    edit(&sandbox, "hero.gltf --clips a", "update").exits(0);
    let start = |name: &&str| {
        let words = format!("scan hero.gltf --clips {name} --baseline {FILE} --update-baseline");
        sandbox
            .command(&words)
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut child in Vec::from_iter(names[1..].iter().map(start)) {
        assert!(child.wait().unwrap().success());
    }
    let clips = Value::from_iter(lines(&sandbox)[1..].iter().map(|line| line["clip"].clone()));
    assert_eq!(clips, json!(names));

    // The program has read the file by the time it waits for the lock.
    let lock = std::fs::File::create(sandbox.path(&format!(".{FILE}.lock"))).unwrap();
    lock.lock().unwrap();
    let words = format!("scan hero.gltf --json --baseline {FILE} --update-baseline");
    let mut child = sandbox
        .command(&words)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut results = std::io::BufReader::new(child.stdout.take().unwrap());
    std::io::BufRead::read_line(&mut results, &mut String::new()).unwrap();
    let mut all = lines(&sandbox);
    all[3]["note"] = json!("typed meanwhile");
    write_lines(&sandbox, &all);
    drop(lock);
    assert!(child.wait().unwrap().success());
    assert_eq!(notes(&sandbox), ["typed meanwhile"]);
}

#[cfg(unix)]
#[test]
fn an_update_keeps_unknown_keys_and_the_file_s_mode() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new();
    write_hero(&sandbox, &[("swing", CLASHING)]);
    accept_with_notes(&sandbox, "hero.gltf");
    let mut all = lines(&sandbox);
    all[0]["owner"] = json!("animation");
    all[1]["ticket"] = json!({"id": 7});
    write_lines(&sandbox, &all);
    std::fs::set_permissions(sandbox.path(FILE), PermissionsExt::from_mode(0o660)).unwrap();
    write_hero(&sandbox, &[("swing", &[(0.0, 3.0), (2.0, 0.1)])]);
    assert!(
        edit(&sandbox, "hero.gltf", "update")
            .stdout
            .contains("1 changed")
    );
    let all = lines(&sandbox);
    assert_eq!(
        [&all[0]["owner"], &all[1]["ticket"]["id"], &all[1]["note"]],
        [&json!("animation"), &json!(7), &json!("note 0")]
    );
    assert_eq!(
        sandbox.path(FILE).metadata().unwrap().permissions().mode() & 0o777,
        0o660
    );
}

#[test]
fn an_export_with_its_nodes_in_another_order_changes_no_line() {
    let sandbox = Sandbox::new();
    let mut hero = models::passers(&["Prop"], 0, &[("swing", CLASHING)]);
    sandbox.write("hero.gltf", hero.to_string());
    accept_with_notes(&sandbox, "hero.gltf");
    let before = lines(&sandbox);
    hero["nodes"].as_array_mut().unwrap().swap(0, 1);
    hero["animations"][0]["channels"][0]["target"]["node"] = json!(0);
    sandbox.write("hero.gltf", hero.to_string());
    edit(&sandbox, "hero.gltf", "update").exits(0);
    assert_eq!(lines(&sandbox), before);
}

#[test]
fn growth_has_a_slack_in_proportion_to_the_character_and_names_its_figure() {
    for unit in [1.0, 100.0] {
        let sandbox = Sandbox::new();
        let sink = |depth: f64| {
            let position = [0.0, (0.5 - depth) * unit, 0.0];
            sandbox.write_scenes(&[
                json!({"actors": [{"model": "cube.gltf", "scale": unit, "position": position}]}),
            ]);
        };
        sink(0.02);
        edit(&sandbox, "scene.json --floor 0", "update").exits(0);
        let scan = format!("scan scene.json --floor 0 --baseline {FILE}");
        sink(0.03);
        sandbox.run(&scan).exits(0);
        sink(0.09);
        let result = sandbox.run(&format!("{scan} --json")).exits(1).json();
        let [growth] = items(&result["clashes"][0]["grown"]) else {
            panic!("{result}")
        };
        assert_eq!(growth["figure"], "depth");
        assert!(sandbox.run(&scan).stdout.contains("grown: depth"));
    }

    // A curve of a few millimetres may well double.
    let sandbox = Sandbox::new();
    let poke = |thickness: f64| {
        let pin = json!({"model": "cube.gltf", "position": [0, 0.8, 0], "scale": [thickness, 0.7, thickness]});
        sandbox.write_scenes(&[json!({"actors": [{"model": "cube.gltf"}, pin]})]);
    };
    poke(0.0035);
    edit(&sandbox, "scene.json", "update").exits(0);
    poke(0.0055);
    sandbox
        .run(&format!("scan scene.json --baseline {FILE}"))
        .exits(0);
}

#[test]
fn an_update_is_written_though_its_reader_has_gone() {
    let sandbox = Sandbox::new();
    write_hero(&sandbox, &[("swing", CLASHING)]);
    let mut command = sandbox.command(&format!(
        "scan hero.gltf --baseline {FILE} --update-baseline"
    ));
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
    assert_eq!(lines(&sandbox).len(), 2);
}

#[test]
fn a_namesake_from_another_file_or_moment_mends_nothing() {
    let sandbox = Sandbox::new();
    let hero = |clips: &[Path]| models::passers(&["Prop"], 0, clips).to_string();
    sandbox.write("hero.gltf", hero(&[("swing", &[(0.0, 0.5), (1.0, 3.0)])]));
    sandbox.write("lod/hero.gltf", hero(&[("swing", CLEAN)]));
    sandbox.write("female/idle.gltf", hero(&[("idle", CLASHING)]));
    sandbox.write("male/idle.gltf", hero(&[("idle", CLEAN)]));
    sandbox.write("map.json", "{}");
    for (name, time) in [("early", 0.0), ("late", 0.5)] {
        let actor = json!({"model": "../hero.gltf", "clip": "swing", "time": time});
        sandbox.write(
            &format!("{name}/scene.json"),
            json!({"actors": [actor]}).to_string(),
        );
    }
    let female = "hero.gltf --clips idle --animation female";
    for (then, now) in [
        ("hero.gltf", "lod/hero.gltf"),
        (female, "hero.gltf --clips idle --animation male"),
        (
            &format!("{female} --animation male"),
            "hero.gltf --clips idle --animation male",
        ),
        (&format!("{female} --bone-map map.json"), female),
        ("early/scene.json", "late/scene.json"),
    ] {
        sandbox.write(FILE, "");
        accept_with_notes(&sandbox, then);
        let said = edit(&sandbox, now, "update").exits(0).stdout;
        assert!(
            said.contains("is from another model file, clip file"),
            "{now}: {said}"
        );
        assert_eq!(notes(&sandbox), ["note 0"], "{now}");
    }

    // The same file by another way is the same.
    sandbox.write(FILE, "");
    accept_with_notes(&sandbox, "hero.gltf");
    sandbox.write("hero.gltf", hero(&[("swing", CLEAN)]));
    assert!(
        edit(&sandbox, "lod/../hero.gltf", "prune")
            .stdout
            .contains("1 dropped")
    );
}

#[test]
fn edited_scenes_that_have_changed_places_are_refused() {
    let sandbox = Sandbox::new();
    let scene = |x: f64| json!({"actors": [{"model": "cube.gltf"}, {"model": "cube.gltf", "position": [x, 0.1, 0.1]}]});
    sandbox.write_scenes(&[scene(0.9), scene(3.0)]);
    accept_with_notes(&sandbox, "scene.json");
    sandbox.write_scenes(&[scene(3.1), scene(0.91)]);
    for flag in ["update", "prune"] {
        edit(&sandbox, "scene.json", flag)
            .exits(2)
            .says(&["changed places"]);
        assert_eq!(notes(&sandbox), ["note 0"]);
    }
}

#[test]
fn pruning_takes_a_mended_pair_of_bones_off_its_line() {
    let sandbox = Sandbox::new();
    let stretch = |length: f64| {
        let bar =
            json!({"model": "cube.gltf", "position": [0, 0.5, 0], "scale": [length, 0.2, 0.2]});
        sandbox.write_scenes(&[json!({"actors": [{"model": "slider.gltf"}, bar]})]);
    };
    stretch(6.0);
    accept_with_notes(&sandbox, "scene.json");
    stretch(2.0);
    edit(&sandbox, "scene.json", "prune").exits(0);
    assert_eq!(lines(&sandbox)[1]["bones"], json!([["left", "box"]]));
    assert_eq!(notes(&sandbox), ["note 0"]);
}

#[test]
fn an_estimated_depth_fails_nothing_and_an_update_measures_it() {
    let sandbox = Sandbox::new();
    let scan = |flags: &str| {
        sandbox.run(&format!(
            "scan puppet.gltf --fps 10 --baseline {FILE} {flags}"
        ))
    };
    scan("--update-baseline").exits(0);
    let measured = sandbox.read(FILE);
    let stab = measured.lines().last().unwrap();
    let depth = serde_json::from_str::<Value>(stab).unwrap()["depth"].to_string();
    let shallow = measured.replace(&format!(r#""depth":{depth}"#), r#""depth":0.01"#);
    sandbox.write(FILE, &shallow);
    assert!(scan("").exits(1).stdout.contains("grown: depth"));

    let estimated = shallow.replace(r#","ranked_by_area":true"#, "");
    sandbox.write(FILE, &estimated);
    scan("").exits(0).says(&["depths of an older ranking"]);
    for flags in [
        "--prune-baseline",
        "--update-baseline --clips Slap",
        "--update-baseline --no-rank",
    ] {
        sandbox.write(FILE, &estimated);
        scan(flags).exits(0);
        scan("").exits(0).says(&["depths of an older ranking"]);
    }
    sandbox.write(FILE, &estimated);
    scan("--update-baseline").exits(0);
    assert_eq!(sandbox.read(FILE), measured);
    assert_eq!(scan("").exits(0).stderr, "");
}

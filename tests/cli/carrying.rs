//! `attach` and `ignore`.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_within, items};

/// The sword goes from z = 0 to 4 in a second, in touch with its carrier. It meets the foe from z = 1 to 3.
fn armed() -> Value {
    json!({"actors": [
        {"name": "sword", "model": "cube.gltf", "position": [0, 0.9, 0], "attach": {"to": "hero", "node": "left"}},
        {"name": "foe", "model": "cube.gltf", "position": [0.1, 1.5, 2]},
        {"name": "hero", "model": "slider.gltf", "clip": "Slide"},
    ]})
}

fn armed_with(actor: usize, key: &str, value: Value) -> Value {
    let mut scene = armed();
    scene["actors"][actor][key] = value;
    scene
}

#[test]
fn a_sword_follows_its_node_and_spares_its_bearer_and_whom_it_ignores() {
    let sandbox = Sandbox::new();
    let mut ignoring = armed_with(2, "time", json!(0.5));
    ignoring["actors"][1]["ignore"] = json!(["sword"]);
    sandbox.write_scenes(&[
        armed(),
        armed_with(2, "time", json!(0.5)),
        ignoring,
        armed_with(2, "until", json!({"time": 1})),
    ]);
    let lines = sandbox.run("check scene.json --json").exits(1).lines();
    let counts = Vec::from_iter(lines.iter().map(|line| items(&line["collisions"]).len()));
    assert_eq!(counts, [0, 1, 0, 1]);
    let swept = &lines[3]["collisions"][0];
    assert_eq!([&swept["a"], &swept["b"]], ["sword", "foe"]);
    assert_within(&swept["impact"]["fraction"], 0.25, 2e-3);
}

#[test]
fn a_scan_and_its_report_have_the_sword_where_its_bearer_has_it() {
    let sandbox = Sandbox::new();
    sandbox.write_scenes(&[armed_with(0, "ignore", json!(["hero"]))]);
    let words = "scan scene.json --fps 2 --to 1 --json --report page.html";
    let clashes = &sandbox.run(words).exits(1).json()["clashes"];
    assert_eq!(
        [&clashes[0]["first_frame"], &clashes[0]["last_frame"]],
        [1, 1]
    );
    let page = sandbox.read("page.html");
    assert!(page.contains("d=\"M"), "the picture has no crossing");
}

#[test]
fn a_bad_tie_is_refused_by_its_key() {
    let sandbox = Sandbox::new();
    let attach = |to: &str, node: &str| json!({"to": to, "node": node});
    let link = |index: usize| json!({"name": index.to_string(), "model": "cube.gltf", "attach": attach(&(index + 1).to_string(), "box")});
    let mut chain = Vec::from_iter((0..=occlide::limits::CARRIERS).map(link));
    chain.push(json!({"name": chain.len().to_string(), "model": "cube.gltf"}));
    sandbox.write_scenes(&[
        armed_with(0, "attach", attach("nobody", "left")),
        armed_with(0, "attach", attach("hero", "hand")),
        armed_with(2, "attach", attach("sword", "box")),
        armed_with(1, "attach", attach("foe", "box")),
        armed_with(1, "ignore", json!(["nobody"])),
        json!({"actors": chain}),
        armed(),
    ]);
    let ran = sandbox.run("check scene.json --json").exits(2).says(&[
        r#"line 1: actors[0].attach.to: the scene has no actor "nobody""#,
        r#"line 2: actors[0].attach.node: "hero" has no node "hand"; its nodes are left, right"#,
        r#"line 3: actors[0].attach: a cycle of attachments: "sword" to "hero" to "sword""#,
        r#"line 4: actors[1].attach: a cycle of attachments: "foe" to "foe""#,
        r#"line 5: actors[1].ignore: the scene has no actor "nobody""#,
        "line 6: actors[0].attach: it has more carriers above it than the limit",
    ]);
    assert_eq!(ran.lines()[6]["collisions"], json!([]));
}

#[test]
fn a_probe_spares_the_actors_that_it_ignores() {
    let sandbox = Sandbox::new();
    let scene = |ignored: [&[&str]; 3]| {
        let probe = |ignore| json!({"from": [0, 0, -5], "to": [0, 0, 5], "ignore": ignore});
        json!({"probes": ignored.map(probe), "actors": [
            {"name": "shooter", "model": "cube.gltf"},
            {"name": "target", "model": "cube.gltf", "position": [0, 0, 3]},
        ]})
    };
    sandbox.write_scenes(&[
        scene([&[], &["shooter"], &["target", "shooter"]]),
        scene([&[], &["nobody"], &[]]),
    ]);
    let ran = sandbox.run("check scene.json --json").exits(2);
    let ran = ran.says(&[r#"line 2: probes[1].ignore: the scene has no actor "nobody""#]);
    let lines = ran.lines();
    let victims = items(&lines[0]["hits"])
        .iter()
        .map(|hit| hit["actor"].as_str());
    assert!(victims.eq([Some("shooter"), Some("target"), None]));
}

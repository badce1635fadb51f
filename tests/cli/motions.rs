//! `until` in `check`, and `--swept` in `scan` and `bench`.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_within, items};

/// The slider's left cube goes to z = 4 and back, in 2 s. It meets this cube from z = 1 to 3.
fn slider_and_post(slider: Value) -> Value {
    let mut scene = json!({"actors": [slider, {"model": "cube.gltf", "position": [0.1, 0.1, 2]}]});
    scene["actors"][0]["model"] = "slider.gltf".into();
    scene["actors"][0]["clip"] = "Slide".into();
    scene
}

#[test]
fn until_moves_turns_and_plays_and_gives_the_first_touch() {
    let sandbox = Sandbox::new();
    let flying = |y: f64| json!({"actors": [{"model": "cube.gltf"}, {"model": "cube.gltf", "position": [-5, y, 0.2], "until": {"position": [5, y, 0.2]}}]});
    // A quarter turn takes the slider's right cube from x = 3 to z = -3, on an arc.
    let turning = json!({"actors": [
        {"model": "slider.gltf", "until": {"rotation": [0, 1, 0, 1]}},
        {"model": "cube.gltf", "position": [2.4, 0, -2.4], "scale": 0.1},
    ]});
    sandbox.write_scenes(&[
        flying(0.1),
        slider_and_post(json!({"until": {"time": 1}})),
        // The clip plays at its own speed, and is then held.
        slider_and_post(json!({"until": {"time": 10}})),
        // Through the loop's seam, and not backwards.
        slider_and_post(json!({"time": 1.9, "loop": true, "until": {"time": 2.9}})),
        turning,
        flying(1.02),
    ]);
    let lines = sandbox.run("check scene.json --json").exits(1).lines();
    for (line, fraction) in lines.iter().zip([0.4, 0.25, 0.025, 0.35]) {
        let collision = &line["collisions"][0];
        assert_within(&collision["impact"]["fraction"], fraction, 2e-3);
        assert_eq!(collision["impact"]["bone_b"], "box");
        assert_eq!(collision["contacts"], json!([]), "they end apart");
    }
    assert_eq!(lines[4]["collisions"][0]["impact"]["bone_a"], "right");
    assert_eq!(lines[5]["collisions"], json!([]));
    let table = sandbox.run("check scene.json").stdout;
    assert!(table.contains("first touch at 0."), "{table}");
}

#[test]
fn a_pair_that_stands_in_touch_while_another_moves_has_fraction_zero() {
    let sandbox = Sandbox::new();
    sandbox.write_scenes(&[json!({"actors": [
        {"model": "cube.gltf"}, {"model": "cube.gltf", "position": [0.5, 0.1, 0.2]},
        {"model": "cube.gltf", "position": [9, 0, 0], "until": {"position": [8, 0, 0]}},
    ]})]);
    let answer = sandbox.run("check scene.json --json").exits(1).json();
    assert_eq!(answer["collisions"][0]["impact"]["fraction"], 0.0);
}

#[test]
fn a_bad_motion_is_refused_and_the_next_scene_runs() {
    let sandbox = Sandbox::new();
    sandbox.write_scenes(&[
        slider_and_post(json!({"loop": true, "until": {"time": 1e9}})),
        slider_and_post(json!({"until": {"rotation": [0, 0, 0, 0]}})),
        slider_and_post(json!({"until": {"scale": 2}})),
        slider_and_post(json!({"until": {"time": 1}})),
    ]);
    let ran = sandbox.run("check scene.json --json").exits(2).says(&[
        "line 1: the motion of \"slider\" is too long to bound",
        "line 2: actors[0].until.rotation: a quaternion cannot be zero",
        "line 3: actors[0].until.scale: unknown field",
    ]);
    assert_eq!(items(&ran.lines()[3]["collisions"]).len(), 1);
    for (words, cause) in [
        (
            "check scene.json --method fitted",
            "`until` needs --method exact, and not fitted",
        ),
        (
            "scan cube.gltf --swept --method basic",
            "--swept needs --method exact",
        ),
        (
            "bench cube.gltf --swept --method fitted",
            "--swept needs --method exact",
        ),
        ("check cube.gltf --precision 0", "it must be from 1e-9"),
    ] {
        sandbox.run(words).exits(2).says(&[cause]);
    }
}

#[test]
fn a_swept_scan_finds_names_and_pictures_a_clash_between_two_frames() {
    let sandbox = Sandbox::new();
    sandbox.write_scenes(&[slider_and_post(json!({}))]);
    let scan = |flags: &str| sandbox.run(&format!("scan scene.json --fps 1 --to 1 --json {flags}"));
    scan("").exits(0);
    let ran = scan("--swept --min-size 0.1 --report page.html").exits(1);
    let findings = ran.json();
    let [clash] = items(&findings["clashes"]) else {
        panic!("{findings}");
    };
    assert_eq!([&clash["first_frame"], &clash["last_frame"]], [1, 1]);
    assert_eq!(clash["bones"], json!([["left", "box"]]));
    assert_within(&clash["between_frames"]["time"], 0.25, 2e-3);
    assert_within(&clash["between_frames"]["point"][2], 1.5, 5e-3);
    let page = sandbox.read("page.html");
    for text in [
        "data:image/jpeg",
        "before frame 1, at 0.2",
        "--swept",
        "a16 16 ",
    ] {
        assert!(page.contains(text), "{text}");
    }

    scan("--swept --ignore left").exits(0);
    scan("--swept --between right box").exits(0);
    sandbox.write("known.json", ran.stdout);
    scan("--swept --baseline known.json").exits(0);
}

#[test]
fn a_swept_scan_leaves_the_clashes_within_an_actor_as_they_are() {
    let sandbox = Sandbox::new();
    let [plain, swept] = ["", "--swept"].map(|flag| {
        let words = format!("scan puppet.gltf --self --clips Stab --fps 5 --json {flag}");
        sandbox.run(&words).exits(1).json()
    });
    assert_eq!(plain["clashes"], swept["clashes"]);
}

#[test]
fn bench_takes_exact_for_each_question_and_says_what_it_asked() {
    let sandbox = Sandbox::new();
    sandbox.write_scenes(&[slider_and_post(json!({"time": 0.22}))]);
    let bench = |flags: &str| {
        sandbox
            .run(&format!("bench scene.json --frames 4 --json {flags}"))
            .exits(0)
            .json()
    };
    let plain = bench("--method exact");
    for (flags, field, value) in [
        ("--swept", "swept", json!(true)),
        ("--within 0.5", "within", json!(0.5)),
        ("--depth", "depth", json!(true)),
    ] {
        let figures = bench(flags);
        assert_eq!(
            (&figures["method"], &figures[field]),
            (&json!("exact"), &value)
        );
        let mut stages = figures["gpu_ms"].as_object().unwrap().keys();
        assert!(
            stages.any(|stage| plain["gpu_ms"].get(stage).is_none()),
            "{figures}"
        );
    }
}

#[test]
fn a_pair_that_starts_inside_or_right_through_has_the_opposite_of_its_push() {
    let sandbox = Sandbox::new();
    for scale in [[0.1; 3], [0.02, 0.02, 3.0]] {
        let inner = json!({"model": "cube.gltf", "scale": scale, "position": [0.3, 0.2, 0], "until": {"position": [0, 5, 0]}});
        sandbox.write_scenes(&[json!({"actors": [{"model": "cube.gltf"}, inner]})]);
        let result = sandbox.run("check scene.json --json").exits(1).json();
        assert_within(&result["collisions"][0]["impact"]["normal"][0], -1.0, 1e-3);
    }
}

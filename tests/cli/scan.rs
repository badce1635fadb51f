//! `occlide scan`.

use serde_json::{Value, json};

use crate::models;
use crate::sandbox::{Ran, Sandbox, assert_near, items};

/// Each clash's bones and frames.
pub fn clashes(result: &Value) -> Value {
    let brief = |clash: &Value| json!([clash["bones"], clash["first_frame"], clash["last_frame"]]);
    items(&result["clashes"]).iter().map(brief).collect()
}

/// The slider's left cube meets the other while its z is between 1.1 and 3.1.
fn slider_past_cube() -> Value {
    json!({"actors": [
        {"model": "slider.gltf", "clip": "Slide"},
        {"model": "cube.gltf", "position": [0.2, 0.3, 2.1]},
    ]})
}

#[test]
fn finds_the_runs_of_frames_whatever_the_ring() {
    let sandbox = Sandbox::new();
    sandbox.write_scenes(&[slider_past_cube()]);
    let bones = json!([["left", "box"]]);
    for ring in [1, 3, 16] {
        let result = sandbox
            .run(&format!("scan scene.json --json --frames-in-flight {ring}"))
            .exits(1)
            .json();
        assert_eq!(
            (&result["frames"], clashes(&result)),
            (&json!(61), json!([[bones, 9, 23], [bones, 37, 51]]))
        );
        assert_near(&result["clashes"][0]["start"], 0.3);
        assert_near(&result["clashes"][1]["end"], 1.7);
    }
    let result = sandbox
        .run("scan scene.json --json --from 0.4 --to 0.7 --fps 10")
        .exits(1)
        .json();
    assert_eq!(
        (&result["frames"], clashes(&result)),
        (&json!(4), json!([[bones, 0, 3]]))
    );
    assert_near(&result["clashes"][0]["start"], 0.4);
    let fitted = sandbox
        .run("scan scene.json --json --method fitted")
        .exits(1)
        .json();
    assert_eq!(clashes(&fitted), json!([[[], 9, 23], [[], 37, 51]]));
    sandbox.run("scan scene.json --from -1 --to 0.2").exits(0);
    sandbox.run("scan scene.json --between right box").exits(0);
}

#[test]
fn a_frame_that_overflows_the_gpus_lists_is_tested_again() {
    let sandbox = Sandbox::new();
    // Two knights that cross all over make far more work than the lists start with room for.
    sandbox.write_scenes(&[json!({"actors": [
        {"model": "builtin:knight", "clip": "Attack"},
        {"model": "builtin:knight", "clip": "Attack", "position": [0.001, 0.001, 0.001]},
    ]})]);
    let mut scan = sandbox.command("scan scene.json --to 0.1 --json");
    let result = Ran::of(scan.env("RUST_LOG", "occlide=info"))
        .exits(1)
        .says(&["tested again"])
        .json();
    let [clash] = items(&result["clashes"]) else {
        panic!("{result}")
    };
    assert_eq!(
        [
            &clash["first_frame"],
            &clash["last_frame"],
            &result["untested"]
        ],
        [&json!(0), &json!(3), &json!([])]
    );
}

#[test]
fn an_actor_inside_another_clashes_at_any_least_size() {
    let sandbox = Sandbox::new();
    sandbox.write_scenes(&[
        json!({"actors": [{"model": "cube.gltf"}, {"model": "cube.gltf", "scale": 0.5}]}),
    ]);
    let result = sandbox
        .run("scan scene.json --json --min-size 1")
        .exits(1)
        .json();
    assert_eq!(
        (&result["frames"], &result["clashes"][0]["contained"]),
        (&json!(1), &json!("cube-2"))
    );
}

#[test]
fn finds_exactly_the_planted_self_clashes() {
    let sandbox = Sandbox::new();
    let result = sandbox
        .run("scan puppet.gltf --self --all-clips --json")
        .exits(1)
        .json();
    // The finger counts as the hand.
    let stab = json!([["head", "Sword"]]);
    let slap = json!([["hand", "thigh"]]);
    assert_eq!(
        clashes(&result),
        json!([[stab, 19, 41], [slap, 15, 20], [slap, 45, 47]])
    );
    assert_eq!(result["frames"], 183);
    let largest = &result["clashes"][0];
    assert_eq!(
        [&largest["a"], &largest["b"], &largest["clip"]],
        ["puppet", "puppet", "Stab"]
    );
    // Twice around the blade, which is out of the far side from 0.8 to 1.2 s.
    assert_near(&largest["size"], 0.32);
    assert!((25..=35).contains(&largest["worst_frame"].as_u64().unwrap()));

    let table = sandbox
        .run("scan puppet.gltf --self --clips 'S*'")
        .exits(1)
        .stdout;
    let rows: Vec<_> = table
        .lines()
        .skip(2)
        .map(|row| row.split_whitespace().collect::<Vec<_>>())
        .collect();
    assert_eq!(rows.len(), 2, "{table}");
    assert_eq!(
        rows[1][1..9],
        [
            "through", "Slap", "Body", "(hand)", "Body", "(thigh)", "15-20,", "45-47"
        ]
    );
    // Without events, the clashes of one pair of parts make one row.
    let plain = sandbox.run("scan puppet.gltf --self --clips Slap --no-rank");
    assert!(plain.stdout.contains("15-20, 45-47"), "{}", plain.stdout);
}

#[test]
fn bent_elbows_and_knees_are_clean_though_their_skin_crosses() {
    let sandbox = Sandbox::new();
    assert_eq!(
        clashes(
            &sandbox
                .run("scan puppet.gltf --self --clips Bend --json")
                .exits(0)
                .json()
        ),
        json!([])
    );
    let raw = sandbox
        .run("scan puppet.gltf --self --clips Bend --near 0 --json")
        .exits(1)
        .json();
    for bones in [["upper_arm", "forearm"], ["thigh", "shin"]] {
        assert!(
            items(&raw["clashes"])
                .iter()
                .any(|clash| clash["bones"][0] == json!(bones)),
            "{raw}"
        );
    }
}

#[test]
fn a_held_weapon_through_the_body_counts_even_at_rest() {
    let sandbox = Sandbox::new();
    sandbox.write("staff.gltf", models::puppet_with_staff().to_string());
    let result = sandbox
        .run("scan staff.gltf --clips Bend --to 0 --hide Sword --json")
        .exits(1)
        .json();
    assert_eq!(clashes(&result), json!([[[["chest", "Staff"]], 0, 0]]));
}

#[test]
fn skin_makes_neighbours_of_bones_that_the_skeleton_keeps_apart() {
    let sandbox = Sandbox::new();
    sandbox.write("boot.gltf", models::puppet_with_boot().to_string());
    sandbox.run("scan boot.gltf --self --to 0").exits(0);
    sandbox
        .run("scan boot.gltf --between foot shin --to 0 --near 0")
        .exits(1);
}

#[test]
fn filters_pick_by_mesh_bone_part_and_size() {
    let sandbox = Sandbox::new();
    for (flags, clips) in [
        ("--between Sword Body", json!(["Stab"])),
        ("--between thigh hand", json!(["Slap", "Slap"])),
        ("--self --ignore finger", json!(["Stab"])),
        (
            "--self --ignore-pair Sword head --ignore-pair Sword thigh",
            json!(["Slap", "Slap"]),
        ),
        ("--self --min-size 0.2", json!(["Stab"])),
        ("--self --hide Sword", json!(["Slap", "Slap"])),
    ] {
        let result = sandbox
            .run(&format!(
                "scan puppet.gltf --clips 'S*' --fps 10 --json {flags}"
            ))
            .exits(1)
            .json();
        let found: Value = items(&result["clashes"])
            .iter()
            .map(|clash| clash["clip"].clone())
            .collect();
        assert_eq!(found, clips, "{flags}");
    }
}

#[test]
fn between_finds_skin_that_pokes_through_an_outfit() {
    let sandbox = Sandbox::new();
    sandbox.write("dressed.gltf", models::puppet_with_sleeve().to_string());
    sandbox.run("scan dressed.gltf --to 0 --self").exits(0);
    let result = sandbox
        .run("scan dressed.gltf --clips Bend --to 0 --between Sleeve Body --json")
        .exits(1)
        .json();
    assert_eq!(clashes(&result), json!([[[["forearm", "forearm"]], 0, 0]]));
}

#[test]
fn suggests_hiding_alternative_props() {
    let sandbox = Sandbox::new();
    sandbox.write("armed.gltf", models::puppet_with_two_weapons().to_string());
    sandbox
        .run("scan armed.gltf --clips Bend --fps 5")
        .says(&["Sword, Club overlap on hand", "--hide Club"]);
    assert_eq!(
        sandbox
            .run("scan armed.gltf --clips Bend --fps 5 --hide Club")
            .stderr,
        ""
    );
    // Here the sword leaves the club.
    assert_eq!(
        sandbox
            .run("scan armed.gltf --self --fps 5 --all-clips")
            .stderr,
        ""
    );
}

#[test]
fn a_baseline_fails_only_what_is_new_or_grew() {
    let sandbox = Sandbox::new();
    let scan = "scan puppet.gltf --self --clips 'S*' --fps 10 --json";
    let earlier = sandbox.run(scan).exits(1).json();
    let judge = |change: &dyn Fn(&mut Value), status| {
        let mut baseline = earlier.clone();
        change(&mut baseline["clashes"][0]);
        sandbox.write("baseline.json", format!("\u{feff}{baseline:#}"));
        let result = sandbox
            .run(&format!("{scan} --baseline baseline.json"))
            .exits(status)
            .json();
        assert_eq!(result["clashes"][1]["baseline"], "known");
        result["clashes"][0]["baseline"].clone()
    };
    assert_eq!(
        judge(
            &|stab| (stab["size"], stab["bones"]) = (json!(0.23), json!([["Sword", "head"]])),
            0
        ),
        "known"
    );
    assert_eq!(judge(&|stab| stab["size"] = json!(0.22), 1), "grown");
    assert_eq!(
        judge(&|stab| stab["bones"] = json!([["chest", "Sword"]]), 1),
        "new"
    );
    assert_eq!(judge(&|stab| stab["clip"] = json!("Slap"), 1), "new");
}

#[test]
fn bad_input_is_refused_before_the_device_is_opened() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.json", "");
    sandbox.write("check.json", r#"{"collisions": []}"#);
    for (flags, cause) in [
        ("--fps 0", "above zero"),
        ("--fps -30", "above zero"),
        ("--fps nan", "finite"),
        ("--from 2 --to 1", "--from 2 is after --to 1"),
        ("--from 5", "after the end of the longest clip"),
        ("--to 1e9", "too many frames"),
        ("--fps 1e12", "too many frames"),
        (
            "--clips 'Run*'",
            "\"Run*\" matches no clip; there are: Bend, Stab, Slap",
        ),
        ("--clips '[a'", "not a glob"),
        ("--hide Cape", "\"Cape\" matches no mesh"),
        ("--between Sword tail", "\"tail\" matches no"),
        (
            "--between Sword head --hide Sword",
            "\"Sword\" matches no shown",
        ),
        ("--ignore tail", "\"tail\" matches no"),
        ("--near -1", "negative"),
        ("--self --method fitted", "--self needs --method exact"),
        ("--baseline gone.json", "gone.json"),
        ("--baseline empty.json", "it is empty"),
        ("--baseline check.json", "has no `clashes`"),
        ("--report gone/report.html", "cannot write gone/report.html"),
    ] {
        let ran = sandbox.run(&format!("scan puppet.gltf --device no-such-gpu {flags}"));
        assert!(
            !ran.exits(2).says(&[cause]).stderr.contains("no-such-gpu"),
            "{flags}"
        );
    }
    sandbox
        .run("scan cube.gltf --all-clips")
        .exits(2)
        .says(&["cube.gltf", "no model has a clip"]);
}

//! Clashes that are easy for a scan to miss.

use serde_json::{Value, json};

use crate::models;
use crate::sandbox::{Sandbox, items};
use crate::scan::clashes;

const OWN_PARTS: &str = "--self --near 0 --json";

#[test]
fn a_model_file_shows_its_last_pose_and_wraps_after_it() {
    let sandbox = Sandbox::new();
    let bones = json!([["Body", "Prop"]]);
    // 0.7 is rounded down in f32, and 0.3 up.
    for (duration, last) in [(1.0, 10), (0.7, 7), (0.3, 3)] {
        let lunge = models::passers(&["Prop"], 0, &[("Lunge", &[(0.0, 9.0), (duration, 0.9)])]);
        sandbox.write("lunge.gltf", lunge.to_string());
        for end in [String::new(), format!("--to {}", 1.9 * duration)] {
            let scan = format!("scan lunge.gltf --fps 10 {OWN_PARTS} {end}");
            let result = sandbox.run(&scan).exits(1).json();
            assert_eq!(clashes(&result), json!([[bones, last, last]]), "{scan}");
        }
    }
    // A scene file's loop is at its first pose by then.
    sandbox.write_scenes(&[json!({"actors": [{"model": "lunge.gltf", "clip": 0, "loop": true}]})]);
    let wrapped = format!("scan scene.json --from 0.31 --to 0.31 {OWN_PARTS}");
    sandbox.run(&wrapped).exits(0);
}

#[test]
fn keys_before_time_zero_get_a_warning_whose_flag_covers_them() {
    let sandbox = Sandbox::new();
    let early = models::passers(&["Prop"], 0, &[("Go", &[(-0.1, 0.9), (1.0, 30.0)])]);
    sandbox.write("early.gltf", early.to_string());
    sandbox.write_scenes(&[json!({"actors": [{"model": "early.gltf", "clip": 0, "time": 0.4}]})]);
    for (input, from) in [
        ("early.gltf", "--from -0.1"),
        ("early.gltf --all-clips", "--from -0.1"),
        ("scene.json", "--from -0.5"),
    ] {
        let scan = format!("scan {input} {OWN_PARTS}");
        let advice = format!("{from} covers them");
        sandbox
            .run(&scan)
            .exits(0)
            .says(&["\"Go\"", "before time 0", &advice]);
        let covered = sandbox.run(&format!("{scan} {from}")).exits(1);
        assert_eq!(covered.stderr, "");
        assert_eq!(
            clashes(&covered.json()),
            json!([[[["Body", "Prop"]], 0, 0]])
        );
    }
    sandbox.write_scenes(&[json!({"actors": [{"model": "early.gltf", "clip": 0, "loop": true}]})]);
    sandbox
        .run("scan scene.json --self --from -0.1")
        .says(&["no \"loop\""]);
}

#[test]
fn each_of_two_clips_of_one_name_is_scanned_beside_a_model_that_has_one() {
    let sandbox = Sandbox::new();
    let [clean, faulty] = [[(0.0, 3.0), (1.0, 3.0)], [(0.0, 3.0), (1.0, 0.9)]];
    for (file, clips) in [
        ("one.gltf", &[("take", &clean[..])][..]),
        ("two.gltf", &[("take", &clean[..]), ("take", &faulty[..])]),
    ] {
        sandbox.write(file, models::passers(&["Prop"], 0, clips).to_string());
    }
    sandbox.write_scenes(&[json!({"actors": [
        {"model": "one.gltf"}, {"model": "two.gltf", "position": [0, 9, 0]},
    ]})]);
    let result = (sandbox.run(&format!("scan scene.json --all-clips --fps 2 {OWN_PARTS}")))
        .exits(1)
        .json();
    let [clash] = items(&result["clashes"]) else {
        panic!("{result}")
    };
    assert_eq!(
        (&result["frames"], &clash["clip_occurrence"]),
        (&json!(6), &json!(2))
    );
}

#[test]
fn hiding_a_prop_changes_nothing_for_the_rest() {
    let sandbox = Sandbox::new();
    sandbox.write("slot.gltf", models::puppet_with_a_slot().to_string());
    let scan = |hide: &str| -> Value {
        let scan = format!("scan slot.gltf --self --all-clips --fps 5 --json {hide}");
        let mut clashes = sandbox.run(&scan).exits(1).json()["clashes"].take();
        // Events are numbered by rank, so each one that goes moves the rest up.
        for clash in clashes.as_array_mut().unwrap() {
            clash["event"].take();
        }
        clashes
    };
    let all = scan("");
    let pommel = json!([["upper_arm", "Dagger"]]);
    assert!(
        items(&all).iter().any(|clash| clash["bones"] == pommel),
        "{all}"
    );
    assert_eq!(scan("--hide Spare"), all);
    let others = (items(&all).iter()).filter(|clash| clash["bones"][0][1] != "Sword");
    assert_eq!(scan("--hide 'S*'"), Value::from_iter(others.cloned()));
}

#[test]
fn between_finds_an_outfit_that_coincides_with_the_skin() {
    let sandbox = Sandbox::new();
    let mut model = models::passers(&["Coat"], 0, &[]);
    for (place, status) in [([0.0, 0.0, 0.0], 1), ([0.0, 0.0, 1.01], 0)] {
        model["nodes"][1]["translation"] = json!(place);
        sandbox.write("coat.gltf", model.to_string());
        let result = sandbox.run("scan coat.gltf --between Coat Body --min-size 1 --json");
        let wanted = vec![json!([[["Body", "Coat"]], 0, 0]); status as usize];
        assert_eq!(clashes(&result.exits(status).json()), json!(wanted));
    }
}

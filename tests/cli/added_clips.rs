//! A scan's JSON names the clips that were added, so that a review can find them.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn they_are_recorded_from_the_input_s_folder_and_no_baseline_minds_them() {
    let sandbox = Sandbox::new();
    sandbox.write("art/hero.gltf", sandbox.read("puppet.gltf"));
    sandbox.write("art/clips/moves.gltf", sandbox.read("puppet.gltf"));
    sandbox.write("bones.json", "{}");
    let plain = sandbox
        .run("scan art/hero.gltf --fps 5 --json")
        .exits(1)
        .json();
    assert_eq!(plain.get("added_clips"), None);

    let scan = "scan art/hero.gltf --fps 5 --animation art/clips --bone-map bones.json";
    let ran = sandbox.run(&format!("{scan} --json")).exits(1);
    assert_eq!(
        ran.json()["added_clips"],
        json!({"animations": ["clips"], "bone_map": "../bones.json"})
    );
    assert_eq!(ran.json()["settings"], plain["settings"]);

    sandbox.write("known.json", &ran.stdout);
    let judged = format!("{scan} --baseline known.json");
    sandbox.run(&judged).exits(0);
    sandbox.run(&format!("{judged} --update-baseline")).exits(0);
    assert!(!sandbox.read("known.json").contains("added_clips"));
}

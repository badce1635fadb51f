//! `occlide info`.

use serde_json::json;

use crate::models;
use crate::sandbox::{Sandbox, assert_near, items};

#[test]
fn shows_meshes_joints_clips_and_size() {
    let sandbox = Sandbox::new();
    let mut open = models::cube("lidless");
    open["accessors"][0]["count"] = json!(30);
    sandbox.write("open.gltf", open.to_string());
    let ran = sandbox
        .run("info puppet.gltf gone.glb open.gltf --json")
        .exits(2)
        .says(&["gone.glb"]);
    let [puppet, gone, open] = ran.lines().try_into().unwrap();
    assert_eq!(
        (&puppet["joints"], &puppet["clips"][1]),
        (&json!(10), &json!({"name": "Stab", "duration": 2.0}))
    );
    assert_near(&puppet["size"][1], 1.8);
    assert_eq!(
        (&puppet["meshes"][0]["name"], &puppet["meshes"][0]["closed"]),
        (&json!("Body"), &json!(true))
    );
    assert!(gone["error"].is_string());
    assert_eq!(
        (&open["triangles"], &open["meshes"][0]["closed"]),
        (&json!(10), &json!(false))
    );

    sandbox
        .write_scenes(&[json!({"actors": [{"model": "slider.gltf"}, {"model": "slider.gltf"}]})]);
    let table = sandbox.run("info scene.json").exits(0).stdout;
    assert_eq!(
        table
            .matches("slider.gltf: 2 meshes, 24 triangles, no joints, 1 clip")
            .count(),
        1,
        "{table}"
    );
}

#[test]
fn shows_a_baked_clips_own_frames_even_where_a_scene_adds_it() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.glb", include_bytes!("../../assets/villager.glb"));
    sandbox.write_scenes(&[
        json!({"actors": [{"model": "builtin:knight", "animations": ["moves.glb"]}]}),
    ]);
    let model = sandbox.run("info scene.json --json").exits(0).json();
    let wave = items(&model["clips"]).last().unwrap();
    assert_eq!(
        ["name", "frame_rate", "first_frame", "last_frame"].map(|key| wave[key].to_string()),
        ["\"Wave\"", "30.0", "0.0", "72.0"]
    );
    let table = sandbox.run("info moves.glb").exits(0).stdout;
    assert!(table.contains("2.400    30  0 to 72"), "{table}");
}

//! `--animation`, and the `animations` of a scene.

use std::fs;

use occlide::scan::{Options, scan};
use occlide::scene::{Loader, SceneFile};
use occlide::{Config, World};
use serde_json::{Value, json};

use crate::models;
use crate::sandbox::{Sandbox, items};

/// The puppet's clip `Stab`, in a file without meshes and under a namespace.
fn stab() -> String {
    let mut file = models::puppet();
    file["animations"] = json!([file["animations"][1]]);
    file["meshes"] = Value::Null;
    for node in file["nodes"].as_array_mut().unwrap() {
        node["name"] = json!(node["name"].as_str().map(|name| format!("rig:{name}")));
    }
    file.to_string()
}

/// It also holds `still.gltf`, the puppet without clips, and a folder of clips for it.
fn studio() -> Sandbox {
    let sandbox = Sandbox::new();
    let mut still = models::puppet();
    still["animations"] = Value::Null;
    sandbox.write("still.gltf", still.to_string());
    sandbox.write("takes [v2]/jab.gltf", stab());
    sandbox.write("takes [v2]/LUNGE.GLTF", stab());
    sandbox.write("takes [v2]/._jab.gltf", "left by macOS");
    sandbox.write("takes [v2]/notes.txt", "no clip");
    #[cfg(target_os = "linux")]
    {
        let latin1: &std::ffi::OsStr =
            std::os::unix::ffi::OsStrExt::from_bytes(b"r\xe9sum\xe9.txt");
        fs::write(sandbox.path("takes [v2]").join(latin1), "no clip").unwrap();
    }
    sandbox
}

fn clip_names(result: &Value) -> Vec<&str> {
    items(&result["clips"])
        .iter()
        .map(|clip| clip["name"].as_str().unwrap())
        .collect()
}

fn outline(result: &Value) -> Vec<[&Value; 3]> {
    let clashes = items(&result["clashes"]).iter();
    clashes
        .map(|clash| ["bones", "first_frame", "size"].map(|key| &clash[key]))
        .collect()
}

#[test]
fn a_clip_from_another_file_clashes_as_it_does_in_the_models_own() {
    let sandbox = studio();
    let own = sandbox
        .run("scan puppet.gltf --self --clips Stab --json")
        .exits(1)
        .json();
    let added = sandbox
        .run("scan still.gltf --self --animation 'takes [v2]/jab.gltf' --json")
        .exits(1)
        .json();
    assert_eq!(outline(&added), outline(&own));
    assert_eq!(added["clashes"][0]["clip"], "jab");
}

#[test]
fn a_folder_a_glob_and_a_scene_give_each_file_once_after_the_models_own_clips() {
    let sandbox = studio();
    sandbox.write(
        "shots/scene.json",
        json!({"actors": [{"model": "../still.gltf", "animations": ["..\\takes [v2]\\*.gltf"]}]})
            .to_string(),
    );
    for input in [
        "still.gltf --animation 'takes [v2]'",
        "still.gltf --animation '**/[jl][au]*.gltf'",
        "shots/scene.json --animation 'takes [v2]/jab.gltf'",
    ] {
        let result = sandbox
            .run(&format!("scan {input} --self --all-clips --fps 2 --json"))
            .json();
        assert_eq!(clip_names(&result), ["LUNGE", "jab"], "{input}");
    }
    let all = sandbox
        .run("scan puppet.gltf --animation 'takes [v2]' --self --all-clips --fps 1 --json")
        .json();
    assert!(clip_names(&all).ends_with(&["LUNGE", "jab"]) && clip_names(&all)[1] == "Stab");
    (sandbox.run("scan still.gltf cube.gltf --animation 'takes [v2]' --self --fps 1"))
        .says(&["plays only \"LUNGE\"; --all-clips"]);
}

#[test]
fn clips_that_cannot_be_played_are_errors_and_a_prop_is_spared() {
    let sandbox = studio();
    sandbox.write("map.json", r#"{"humanoid": {"tail": "Tail"}}"#);
    for (words, cause) in [
        (
            "cube.gltf --animation 'takes [v2]'",
            "it moves none of the nodes of cube.gltf",
        ),
        (
            "cube.gltf --animation builtin:range",
            "no bone that is known as hips",
        ),
        (
            "still.gltf --animation 'takes [v2]/*.fbx'",
            "*.fbx: no .fbx, .glb, .gltf or .vrma file",
        ),
        ("still.gltf --animation gone.fbx", "gone.fbx: no such file"),
        (
            "still.gltf --animation cube.gltf",
            "cube.gltf: it holds no clips",
        ),
        ("still.gltf --animation builtin:walk", "try builtin:range"),
        (
            "still.gltf --bone-map map.json",
            "map.json: humanoid: \"tail\"",
        ),
        ("still.gltf 'takes [v2]/jab.gltf'", "with --animation"),
    ] {
        sandbox
            .run(&format!("scan {words} --self"))
            .exits(2)
            .says(&[cause]);
    }
    let ran = sandbox.run("export still.gltf cube.gltf --animation 'takes [v2]' --out posed");
    ran.exits(0)
        .says(&["does not play on cube.gltf (and 1 more like it)"]);
}

#[test]
fn info_lists_a_files_clips_and_how_its_bones_match() {
    let sandbox = studio();
    let alone = sandbox
        .run("info 'takes [v2]/jab.gltf' --json")
        .exits(0)
        .json();
    assert_eq!(alone["clips"], json!([{"name": "jab", "duration": 2.0}]));
    let [_, clips] = sandbox
        .run("info builtin:knight --animation builtin:range --json")
        .exits(0)
        .lines()
        .try_into()
        .unwrap();
    let meeting = &clips["models"][0];
    assert_eq!(meeting["retargeted"], true);
    assert!(items(&meeting["matched"]).contains(&json!(["leftLowerArm", "forearm.L"])));
    assert!(items(&meeting["only_in_clips"]).contains(&json!("neck")));
    assert!(items(&meeting["only_in_model"]).contains(&json!("plume.1")));
    let mismatch = sandbox.run("info cube.gltf 'takes [v2]/jab.gltf'").exits(2);
    assert!(
        mismatch.stdout.contains("Only in the clips: rig:"),
        "{}",
        mismatch.stdout
    );
}

#[test]
fn a_report_opens_the_added_clip_and_replaces_neither_it_nor_the_bone_map() {
    let sandbox = studio();
    sandbox.write("bones.map", "{}");
    sandbox.write("jab.anim", stab());
    let scan = "scan still.gltf --self --fps 5 --all-clips --animation jab.anim --bone-map bones.map --report";
    sandbox.run(&format!("{scan} page.html")).exits(1);
    let page = sandbox.read("page.html").replace("</span><span>", "");
    assert!(page.contains(
        "occlide still.gltf --animation jab.anim --bone-map bones.map --method exact --self --fps 5 --clip jab"
    ));
    for input in ["jab.anim", "bones.map"] {
        let before = sandbox.read(input);
        sandbox.run(&format!("{scan} {input}")).exits(2);
        assert_eq!(sandbox.read(input), before);
    }
}

#[test]
fn clashes_on_spring_bones_are_marked_and_the_springs_are_mentioned_once() {
    let sandbox = Sandbox::new();
    let nodes = Vec::from_iter(0..items(&models::puppet()["nodes"]).len());
    let joints = Vec::from_iter(nodes.iter().map(|node| json!({"node": node})));
    let scan = |extensions: Value| {
        let mut avatar = models::puppet();
        avatar["extensions"] = extensions;
        sandbox.write("avatar.vrm", avatar.to_string());
        let ran = sandbox
            .run("scan avatar.vrm --self --clips Stab --fps 5 --json")
            .exits(1);
        (
            ran.json()["clashes"][0]["spring_bones"].clone(),
            ran.stderr.matches("not simulated").count(),
        )
    };
    assert_eq!(
        scan(json!({"VRM": {"secondaryAnimation": {"boneGroups": [{"bones": nodes}]}}})),
        (json!(true), 1)
    );
    assert_eq!(
        scan(json!({"VRMC_springBone": {"springs": [{"joints": joints}]}})),
        (json!(true), 1)
    );
    assert_eq!(
        scan(json!({"VRMC_springBone": {"springs": []}})),
        (Value::Null, 0)
    );
}

#[test]
fn a_saved_scene_keeps_its_clips_and_one_that_has_changed_is_an_error() {
    let sandbox = studio();
    let mut loader = Loader::new().animating(&[sandbox.path("takes [v2]")]);
    let entry = loader.read(&[sandbox.path("still.gltf")]).remove(0);
    let scene = loader.load(&entry).unwrap();
    let text = scene.file.to_json(&sandbox.path("saved.json")).unwrap();
    let saved: SceneFile = serde_json::from_str(&text).unwrap();
    assert_eq!(
        json!(saved.actors[0].animations),
        json!(["takes [v2]/LUNGE.GLTF", "takes [v2]/jab.gltf"])
    );

    // Only the file that was read last is in memory, even after a scan has played both.
    let (mut world, mut options) = (World::new(Config::default()).unwrap(), Options::default());
    (options.all_clips, options.within_actors, options.fps) = (true, true, 1.0);
    assert_eq!(scan(&mut world, &scene, &options).unwrap().clips.len(), 2);
    fs::remove_file(sandbox.path("takes [v2]/LUNGE.GLTF")).unwrap();
    let error = scan(&mut world, &scene, &options).unwrap_err().to_string();
    assert!(error.contains("LUNGE.GLTF: no such file"), "{error}");
}

#[test]
fn a_humanoid_without_clips_is_scanned_through_its_range_of_motion() {
    let sandbox = Sandbox::new();
    let glb = fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/knight.glb")).unwrap();
    // A key of the same length that no reader knows leaves the file whole.
    let key = glb
        .windows(12)
        .position(|bytes| bytes == b"\"animations\"")
        .unwrap();
    sandbox.write(
        "avatar.glb",
        [&glb[..key], b"\"xnimations\"", &glb[key + 12..]].concat(),
    );
    let plain = sandbox
        .run("scan avatar.glb --fps 1 --no-rank --json")
        .json();
    let asked =
        "scan avatar.glb --animation builtin:range --self --all-clips --fps 1 --no-rank --json";
    assert!(plain["frames"].as_u64().unwrap() > 10, "{plain}");
    let mut asked = sandbox.run(asked).json();
    let added = asked.as_object_mut().unwrap().remove("added_clips");
    assert_eq!(added, Some(json!({"animations": ["builtin:range"]})));
    assert_eq!(plain, asked);
}

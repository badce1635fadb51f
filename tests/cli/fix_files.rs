//! What `occlide fix` writes: a model, a file of clips, or a VRM animation.

use std::fs;

use occlide::{Actors, BoneMap, ClipFile, Model};
use serde_json::{Value, json};

use crate::fix::{largest_gap, studio, vertices};
use crate::models::caped::{caped_avatar, caped_figure};
use crate::models::data_uri;
use crate::sandbox::{Sandbox, items};

fn with_clips(sandbox: &Sandbox, model: &str, clips: &str) -> Model {
    let (model, clips) = (
        Model::load(sandbox.path(model)),
        ClipFile::load(sandbox.path(clips)),
    );
    (model
        .unwrap()
        .with_clips(&clips.unwrap(), &BoneMap::default()))
    .unwrap()
}

fn without_clips(mut file: Value) -> String {
    file.as_object_mut().unwrap().remove("animations");
    file.to_string()
}

/// Adds an accessor of these numbers.
fn store(file: &mut Value, numbers: &[f32], kind: &str, count: usize) -> usize {
    let (index, bytes) = (items(&file["buffers"]).len(), bytemuck::cast_slice(numbers));
    for (list, item) in [
        (
            "buffers",
            json!({"uri": data_uri(bytes), "byteLength": bytes.len()}),
        ),
        (
            "bufferViews",
            json!({"buffer": index, "byteLength": bytes.len()}),
        ),
        (
            "accessors",
            json!({"bufferView": index, "count": count, "type": kind, "componentType": 5126}),
        ),
    ] {
        file[list].as_array_mut().unwrap().push(item);
    }
    index
}

/// Gives the cape a morph target.
fn add_morph(file: &mut Value) {
    let moves = store(file, &[0.001; 18], "VEC3", 6);
    file["meshes"][1]["primitives"][0]["targets"] = json!([{"POSITION": moves}]);
}

/// Has the first clip take a property from zero to some values in 2 s.
fn add_ramp(file: &mut Value, target: Value, values: &[f32], kind: &str) {
    let input = store(file, &[0.0, 2.0], "SCALAR", 2);
    let output = store(file, &[&vec![0.0; values.len()], values].concat(), kind, 2);
    let clip = &mut file["animations"][0];
    let channel = json!({"sampler": items(&clip["samplers"]).len(), "target": target});
    clip["channels"].as_array_mut().unwrap().push(channel);
    (clip["samplers"].as_array_mut().unwrap()).push(json!({"input": input, "output": output}));
}

fn cape_weight(model: &Model, clip: &str, seconds: f64) -> f32 {
    let mut actors = Actors::new();
    let id = actors.add_model(model);
    let actor = actors.spawn(id).unwrap();
    actors.play(actor, clip, seconds).unwrap();
    actors.morph_weights(actor, 1).unwrap()[0]
}

#[test]
fn a_model_differs_only_in_the_mended_channels() {
    let sandbox = Sandbox::new();
    let mut old = caped_figure("LINEAR");
    // An animated node may not have a matrix.
    let spine = old["nodes"][1].as_object_mut().unwrap();
    let rise = spine.remove("translation").unwrap()[1].clone();
    spine.insert(
        "matrix".into(),
        json!([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, rise, 0, 1]),
    );
    old["extras"] = json!({"unknown": ["kept"]});
    sandbox.write("caped.gltf", old.to_string());
    sandbox
        .run("fix caped.gltf --clips Kick --lock 'left*' --out fixed.gltf")
        .exits(0);

    let new: Value = serde_json::from_str(&sandbox.read("fixed.gltf")).unwrap();
    for key in ["meshes", "skins", "scenes", "extras"] {
        assert_eq!(new[key], old[key]);
    }
    assert_eq!(
        items(&new["animations"])[1..],
        items(&old["animations"])[1..]
    );
    assert!(items(&new["accessors"]).starts_with(items(&old["accessors"])));
    let added = json!({"sampler": 1, "target": {"node": 1, "path": "rotation"}});
    assert_eq!(
        new["animations"][0]["channels"],
        json!([old["animations"][0]["channels"][0], added])
    );
    assert_eq!(
        (
            &new["nodes"][1]["matrix"],
            &new["nodes"][1]["translation"][1]
        ),
        (&Value::Null, &rise)
    );
}

#[test]
fn clips_from_another_file_are_written_alone_with_all_that_they_drive() {
    let sandbox = Sandbox::new();
    let mut file = caped_figure("LINEAR");
    add_morph(&mut file);
    add_ramp(
        &mut file,
        json!({"node": 16, "path": "weights"}),
        &[1.0],
        "SCALAR",
    );
    let pointer = json!({"KHR_animation_pointer": {"pointer": "/nodes/2/extensions/KHR_node_visibility/visible"}});
    add_ramp(
        &mut file,
        json!({"path": "pointer", "extensions": pointer}),
        &[1.0],
        "SCALAR",
    );
    sandbox.write("moves.gltf", file.to_string());
    sandbox.write("still.gltf", without_clips(file));

    let command = "fix still.gltf --animation moves.gltf --clips Kick --clips Wave";
    let said = sandbox
        .run(&format!("{command} --out clips.gltf"))
        .exits(0)
        .stdout;
    assert!(
        said.contains("Mended 1 of 1") && said.contains("a file of clips"),
        "{said}"
    );
    sandbox
        .run("scan still.gltf --animation clips.gltf --no-rank")
        .exits(0);
    let [old, new] =
        ["moves.gltf", "clips.gltf"].map(|clips| with_clips(&sandbox, "still.gltf", clips));
    assert_eq!(
        Vec::from_iter(new.clips().iter().map(|clip| clip.name())),
        ["Kick", "Wave"]
    );
    assert!(largest_gap(&vertices(&old, "Wave", 0.6), &vertices(&new, "Wave", 0.6)) < 1e-6);
    assert_eq!(cape_weight(&new, "Kick", 0.5), 0.25);
    assert!(
        sandbox
            .read("clips.gltf")
            .contains("KHR_node_visibility/visible")
    );

    for (out, phrase) in [
        ("moves.gltf", "which this run reads"),
        ("new.vrm", "are not the model's own"),
    ] {
        sandbox
            .run(&format!("{command} --out {out}"))
            .exits(2)
            .says(&[phrase]);
    }
}

#[test]
fn a_vrm_animation_poses_either_version_of_avatar_as_the_mended_model_does() {
    let sandbox = Sandbox::new();
    for is_old in [false, true] {
        sandbox.write("avatar.vrm", caped_avatar(is_old).to_string());
        for out in ["fixed.vrm", "kick.vrma"] {
            sandbox
                .run(&format!("fix avatar.vrm --clips Kick --out {out}"))
                .exits(0);
        }
        let model = Model::load(sandbox.path("fixed.vrm")).unwrap();
        let played = with_clips(&sandbox, "avatar.vrm", "kick.vrma");
        for time in [0.3, 1.1, 1.2] {
            let gap = largest_gap(
                &vertices(&model, "Kick", time),
                &vertices(&played, "kick", time),
            );
            assert!(gap < 1e-3, "{is_old}, {time}: {gap}");
        }
    }
    sandbox
        .run("fix avatar.vrm --out all.vrma")
        .exits(2)
        .says(&["holds one clip"]);
}

#[test]
fn a_vrm_animation_keeps_the_expressions_of_the_one_that_it_came_from() {
    let sandbox = Sandbox::new();
    let mut avatar = caped_avatar(false);
    add_morph(&mut avatar);
    let bind = json!({"node": 16, "index": 0, "weight": 1});
    avatar["extensions"]["VRMC_vrm"]["expressions"]["preset"]["happy"]["morphTargetBinds"] =
        json!([bind]);
    sandbox.write("avatar.vrm", without_clips(avatar.clone()));

    let mut animation = avatar.clone();
    animation["animations"] = json!([avatar["animations"][0]]);
    animation["meshes"] = Value::Null;
    animation["nodes"][15] = json!({"name": "smile"});
    animation["nodes"][16] = json!({});
    add_ramp(
        &mut animation,
        json!({"node": 15, "path": "translation"}),
        &[1.0, 0.0, 0.0],
        "VEC3",
    );
    animation["extensions"] = json!({"VRMC_vrm_animation": {
        "humanoid": avatar["extensions"]["VRMC_vrm"]["humanoid"],
        "expressions": {"preset": {"happy": {"node": 15}}},
    }});
    sandbox.write("kick.vrma", animation.to_string());
    sandbox
        .run("fix avatar.vrm --animation kick.vrma --out mended.vrma")
        .exits(0);
    sandbox
        .run("scan avatar.vrm --animation mended.vrma --no-rank")
        .exits(0);
    let weight = cape_weight(
        &with_clips(&sandbox, "avatar.vrm", "mended.vrma"),
        "mended",
        0.5,
    );
    assert!((weight - 0.25).abs() < 1e-4, "{weight}");
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_leaves_no_file() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let sandbox = studio();
    let count = || fs::read_dir(sandbox.path("")).unwrap().count();
    let (before, mut command) = (
        count(),
        sandbox.command("fix caped.gltf --max-turn 0.5 --to 200 --fps 2 --out new.glb"),
    );
    let mut child = (command
        .env("RUST_LOG", "occlide::fix=debug")
        .stderr(Stdio::piped()))
    .spawn()
    .unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("attempt")));
    Command::new("kill")
        .args(["-INT", &child.id().to_string()])
        .status()
        .unwrap();
    assert_eq!((child.wait().unwrap().code(), count()), (None, before));
}

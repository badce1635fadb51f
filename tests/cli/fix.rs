//! `occlide fix`: what it mends, what it keeps, what it leaves, and what it refuses.

use std::fs;

use glam::{DMat4, DQuat, DVec3};
use occlide::{Actors, Model};
use serde_json::{Value, json};

use crate::models::caped::{LEFT_KNEE, RIGHT_FOOT, caped_figure};
use crate::sandbox::{Sandbox, items};

/// It also holds `caped.gltf`.
pub fn studio() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("caped.gltf", caped_figure("LINEAR").to_string());
    sandbox
}

/// Each node's transform in the world, and its own rotation.
pub fn pose(model: &Model, clip: &str, seconds: f64) -> Vec<(DMat4, DQuat)> {
    let mut actors = Actors::new();
    let id = actors.add_model(model);
    let actor = actors.spawn(id).unwrap();
    actors.play(actor, clip, seconds).unwrap();
    let locals = actors.local_pose(actor).unwrap().into_iter();
    let rotations =
        locals.map(|local| DQuat::from_array(local.rotation.map(f64::from)).normalize());
    let worlds = actors.node_transforms(actor).unwrap();
    (worlds.iter().map(DMat4::from_cols_array).zip(rotations)).collect()
}

/// Every vertex, skinned here in f64.
pub fn vertices(model: &Model, clip: &str, seconds: f64) -> Vec<DVec3> {
    let nodes = pose(model, clip, seconds);
    let joints = model.skin_joints();
    let palette =
        Vec::from_iter(joints.map(|(node, bind)| nodes[node].0 * DMat4::from_cols_array(&bind)));
    let skin = |(vertex, position): (usize, &[f32; 3])| {
        let moved = |joint: usize| palette[joint].transform_point3(position.map(f64::from).into());
        (model
            .skin_weights(vertex)
            .map(|(joint, weight)| moved(joint) * f64::from(weight)))
        .sum()
    };
    model
        .bind_positions()
        .iter()
        .enumerate()
        .map(skin)
        .collect()
}

pub fn largest_gap(these: &[DVec3], those: &[DVec3]) -> f64 {
    (these
        .iter()
        .zip(those)
        .map(|(one, other)| one.distance(*other)))
    .fold(0.0, f64::max)
}

fn models(sandbox: &Sandbox, names: [&str; 2]) -> [Model; 2] {
    names.map(|name| Model::load(sandbox.path(name)).unwrap())
}

fn movement([old, new]: &[Model; 2], clip: &str, seconds: f64) -> f64 {
    largest_gap(&vertices(old, clip, seconds), &vertices(new, clip, seconds))
}

/// Times that lie on no grid of keys.
fn times(duration: f64) -> impl Iterator<Item = f64> {
    (0..=397).map(move |index| duration * f64::from(index) / 397.0)
}

/// How far the left leg is behind the plane of the cape. That is a flat sheet, so no search is needed.
fn through_cape(model: &Model, clip: &str, seconds: f64) -> f64 {
    let all = vertices(model, clip, seconds);
    let cape = &all[model.mesh_vertices(1).unwrap()];
    let back = (cape[2] - cape[0]).cross(cape[1] - cape[0]).normalize();
    let is_left_leg = |&vertex: &usize| matches!(model.bind_positions()[vertex], [x, y, _] if x > 0.0 && y < 0.91);
    let leg = model.mesh_vertices(0).unwrap().filter(is_left_leg);
    leg.map(|vertex| (all[vertex] - cape[0]).dot(back))
        .fold(f64::MIN, f64::max)
}

fn deepest(model: &Model, clip: &str, duration: f64) -> f64 {
    (times(duration).map(|time| through_cape(model, clip, time))).fold(f64::MIN, f64::max)
}

fn outcomes(result: &Value) -> Vec<&str> {
    (items(&result["changes"])
        .iter()
        .map(|change| change["outcome"].as_str().unwrap()))
    .collect()
}

#[test]
fn the_knights_sword_leaves_its_head_and_the_turns_are_as_told() {
    let sandbox = Sandbox::new();
    fs::copy("assets/knight.glb", sandbox.path("knight.glb")).unwrap();
    let command = "fix knight.glb --clips Clumsy";
    let result = (sandbox
        .run(&format!("{command} --out fixed.glb --json"))
        .exits(0))
    .json();
    let change = &result["changes"][0];
    assert!(items(&change["bones"]).contains(&json!(["head", "Sword"])));
    assert_eq!(
        [&change["outcome"], &change["moves_ends"]],
        [&json!("mended"), &json!(false)]
    );
    sandbox
        .run("scan fixed.glb --clips Clumsy --fps 97 --no-rank")
        .exits(0);

    let both = models(&sandbox, ["knight.glb", "fixed.glb"]);
    let frame = |value: &Value| value.as_f64().unwrap() / 30.0;
    let reach = frame(&change["first_frame"]) - 0.54..frame(&change["last_frame"]) + 0.54;
    for time in times(2.0).step_by(9).filter(|time| !reach.contains(time)) {
        assert!(movement(&both, "Clumsy", time) < 1e-5, "{time}");
    }
    assert_eq!(movement(&both, "Attack", 0.4), 0.0);
    assert_eq!(
        both[1].clips()[both[1].find_clip("Clumsy").unwrap()].frame_rate(),
        Some(30.0)
    );
    let turn = &change["turns"][0];
    let node = both[0].find_node(turn["bone"].as_str().unwrap()).unwrap();
    let [old, new] = both.map(|model| pose(&model, "Clumsy", frame(&turn["peak_frame"]))[node].1);
    let told =
        crate::sandbox::point(&turn["axis"]) * turn["degrees"].as_f64().unwrap().to_radians();
    assert!(told.length() > 0.1 && (old * DQuat::from_scaled_axis(told)).angle_between(new) < 0.02);

    let table = (sandbox
        .run(&format!("{command} --out again.glb --report page.html"))
        .exits(0))
    .stdout;
    assert!(
        table.contains("head × Sword") && table.contains("hand.R"),
        "{table}"
    );
    assert!(
        fs::read(sandbox.path("again.glb")).unwrap()
            == fs::read(sandbox.path("fixed.glb")).unwrap()
    );
    assert!(sandbox.read("page.html").matches("data:image/jpeg").count() >= 16);
}

#[test]
fn a_heel_leaves_a_cape_between_keys_too_while_the_other_foot_and_the_knees_plane_stay() {
    let sandbox = Sandbox::new();
    for interpolation in ["LINEAR", "CUBICSPLINE"] {
        sandbox.write("caped.gltf", caped_figure(interpolation).to_string());
        sandbox
            .run("fix caped.gltf --clips Kick --out fixed.gltf")
            .exits(0);
        let both @ [old, new] = &models(&sandbox, ["caped.gltf", "fixed.gltf"]);
        assert!(deepest(old, "Kick", 2.4) > 0.05);
        let depth = deepest(new, "Kick", 2.4);
        assert!((-0.02..-0.002).contains(&depth), "{interpolation}: {depth}");
        for time in times(2.4).step_by(5) {
            let [before, after] = [old, new].map(|model| pose(model, "Kick", time));
            assert!(before[RIGHT_FOOT].0.abs_diff_eq(after[RIGHT_FOOT].0, 1e-4));
            assert!((after[LEFT_KNEE].1 * DVec3::X).abs_diff_eq(DVec3::X, 1e-4));
            assert!(
                (after[LEFT_KNEE].1 * DVec3::NEG_Y).z < 0.01,
                "the knee bends forward"
            );
            assert!(
                (0.55..1.85).contains(&time) || movement(both, "Kick", time) < 1e-4,
                "{time}"
            );
        }
    }
}

#[test]
fn a_loop_is_mended_across_its_seam_which_stays_closed_and_pinned_ends_stay() {
    let sandbox = studio();
    let result = (sandbox
        .run("fix caped.gltf --clips Run --out fixed.glb --json")
        .exits(0))
    .json();
    assert_eq!(
        (outcomes(&result), &result["changes"][0]["moves_ends"]),
        (vec!["mended"], &json!(true))
    );
    let [_, new] = &models(&sandbox, ["caped.gltf", "fixed.glb"]);
    assert!(deepest(new, "Run", 0.8) < 0.0);
    assert!(largest_gap(&vertices(new, "Run", 0.0), &vertices(new, "Run", 0.8)) < 1e-5);

    let pinned = sandbox
        .run("fix caped.gltf --clips Run --pin-ends --out pinned.glb")
        .exits(1);
    assert!(
        pinned.stdout.contains("--pin-ends keeps"),
        "{}",
        pinned.stdout
    );
    // Here the clash ends a little before the clip does.
    let mut short = caped_figure("LINEAR");
    let input = short["animations"][0]["samplers"][0]["input"]
        .as_u64()
        .unwrap() as usize;
    let keys = [0.0_f32, 0.02, 0.17, 0.5, 1.0];
    short["buffers"][input]["uri"] = crate::models::data_uri(bytemuck::cast_slice(&keys)).into();
    sandbox.write("short.gltf", short.to_string());
    sandbox
        .run("fix short.gltf --clips Kick --pin-ends --out pinned.glb")
        .exits(0);
    let both = models(&sandbox, ["short.gltf", "pinned.glb"]);
    assert!(movement(&both, "Kick", 0.0) < 1e-4 && movement(&both, "Kick", 0.17) > 0.03);
}

#[test]
fn what_cannot_be_mended_within_the_limits_is_left_as_it_was_with_the_reason() {
    let sandbox = studio();
    for (flags, reason) in [
        ("--max-turn 0.5", "at most 0.5°"),
        ("--lock '*'", "--lock leaves no joint to turn"),
    ] {
        let command = format!("fix caped.gltf --clips Kick {flags} --out left.gltf --json");
        let result = sandbox.run(&command).exits(1).json();
        assert_eq!(outcomes(&result), ["left"]);
        assert!(
            result["changes"][0]["reason"]
                .as_str()
                .unwrap()
                .contains(reason),
            "{result}"
        );
        let written: Value = serde_json::from_str(&sandbox.read("left.gltf")).unwrap();
        assert_eq!(written, caped_figure("LINEAR"));
    }
}

#[test]
fn a_locked_bone_stays_and_others_turn_in_its_place_by_any_clearance() {
    let sandbox = studio();
    let command =
        "fix caped.gltf --clips Kick --lock 'left*' --clearance 0.03 --out fixed.glb --json";
    let result = sandbox.run(command).exits(0).json();
    let turns = items(&result["changes"][0]["turns"]);
    assert_eq!(
        Vec::from_iter(turns.iter().map(|turn| &turn["bone"])),
        ["spine"]
    );
    let [_, new] = &models(&sandbox, ["caped.gltf", "fixed.glb"]);
    assert!((-0.04..-0.02).contains(&deepest(new, "Kick", 2.4)));
}

#[test]
fn grips_folds_and_what_a_baseline_accepts_are_spared_unless_between_names_them() {
    let sandbox = studio();
    sandbox
        .run("scan caped.gltf --clips Kick --baseline known.jsonl --update-baseline")
        .exits(0);
    for (input, reason) in [
        ("caped.gltf --clips Clasp", "a grip"),
        (
            "caped.gltf --clips Kick --baseline known.jsonl",
            "the baseline accepts it",
        ),
        ("caped.gltf --clips Wave", "there is no clash"),
        ("puppet.gltf --clips Bend --near 0", "folds on itself"),
    ] {
        let said = sandbox
            .run(&format!("fix {input} --out same.glb"))
            .exits(0)
            .stdout;
        assert!(
            said.contains(reason) && said.contains("no clip changed"),
            "{said}"
        );
    }
    let named = "caped.gltf --clips Clasp --between leftHand rightHand";
    let result = sandbox
        .run(&format!("fix {named} --out apart.glb --json"))
        .exits(0)
        .json();
    assert_eq!(outcomes(&result), ["mended"]);
    sandbox.run("scan apart.glb --clips Clasp").exits(0);
}

#[test]
fn a_clash_with_another_actor_or_the_floor_is_mended_in_any_units() {
    let sandbox = studio();
    for unit in [1.0, 100.0] {
        let scene = |model: &str| {
            let hero = json!({"name": "hero", "model": model, "clip": "Wave", "loop": false, "scale": unit});
            let place = [0.9, 2.17, 0.02].map(|length| length * unit);
            json!({"actors": [{"model": "cube.gltf", "position": place, "scale": unit}, hero]})
        };
        sandbox.write_scenes(&[scene("caped.gltf")]);
        let result = sandbox
            .run("fix scene.json --out fixed.glb --json")
            .exits(0)
            .json();
        assert_eq!(
            (outcomes(&result), &result["actor"]),
            (vec!["mended"], &json!("hero"))
        );
        sandbox.write_scenes(&[scene("fixed.glb")]);
        sandbox.run("scan scene.json --fps 97 --no-rank").exits(0);
    }

    let on_floor = "--clips Run --floor 0.04 --ignore 'right*' --ignore Cape";
    sandbox
        .run(&format!("fix caped.gltf {on_floor} --out lifted.glb"))
        .exits(0);
    let [old, new] = &models(&sandbox, ["caped.gltf", "lifted.glb"]);
    let lowest = |model| {
        let left = times(0.8)
            .flat_map(|time| vertices(model, "Run", time))
            .filter(|at| (0.0..0.2).contains(&at.x));
        left.map(|at| at.y).fold(f64::MAX, f64::min)
    };
    assert!(
        lowest(old) < 0.01 && lowest(new) > 0.0399,
        "{}",
        lowest(new)
    );
}

#[test]
fn bad_input_is_refused_before_anything_is_written() {
    let sandbox = studio();
    sandbox.write_scenes(&[(); 2].map(|()| json!({"actors": [{"model": "caped.gltf"}]})));
    let before = sandbox.read("caped.gltf");
    for (words, phrase) in [
        ("cube.gltf --floor 0 --out new.glb", "has no joints"),
        ("cube.gltf --out new.glb", "has no joints"),
        ("caped.gltf --out ./caped.gltf", "which this run reads"),
        ("caped.gltf --out new.glb --report new.glb", "two purposes"),
        ("caped.gltf --out new.fbx", "must end in .glb"),
        ("caped.gltf --clips Kick --out new.vrma", "is no VRM"),
        ("caped.gltf --out new.glb --lock leftHnad", "leftHand"),
        (
            "caped.gltf --out new.glb --actor nobody",
            "the scene's actors are",
        ),
        ("caped.gltf --out new.glb --max-turn 120", "at most 90"),
        ("caped.gltf --out new.glb --clearance 0", "above zero"),
        ("caped.gltf --out new.glb --to 400", "at most 300 s"),
        ("caped.gltf --out new.glb --method basic", "exact"),
        ("scene.json --out new.glb", "there are 2 scenes"),
    ] {
        sandbox
            .run(&format!("fix {words}"))
            .exits(2)
            .says(&[phrase]);
        assert!(!sandbox.path("new.glb").exists());
    }
    assert_eq!(sandbox.read("caped.gltf"), before);
}

#[test]
fn a_small_actor_is_not_swallowed_to_end_its_crossing() {
    let sandbox = Sandbox::new();
    let scene = |model: &str| {
        let ball = json!({"model": "builtin:ball", "scale": 0.015, "position": [0, 1.2, 0.26]});
        json!({"actors": [{"model": model, "clip": "Walk"}, ball]})
    };
    sandbox.write_scenes(&[scene("builtin:knight")]);
    sandbox.run("fix scene.json --out fixed.glb").exits(0);
    sandbox.write_scenes(&[scene("fixed.glb")]);
    sandbox.run("scan scene.json --no-rank").exits(0);
}

#[test]
fn a_clip_that_an_earlier_take_played_unchanged_is_mended() {
    let sandbox = studio();
    // The second cube passes over the raised hand in `Near` alone.
    let paths = [
        ("Far", &[(0.0, 9.0), (1.0, 9.0)][..]),
        ("Near", &[(0.0, 3.0), (1.0, 3.0)]),
    ];
    sandbox.write(
        "prop.gltf",
        crate::models::passers(&["Cube"], 0, &paths).to_string(),
    );
    let hero = json!({"model": "caped.gltf", "clip": "Wave", "loop": false});
    let prop = json!({"model": "prop.gltf", "position": [-2.1, 2.07, -0.08]});
    sandbox.write_scenes(&[json!({"actors": [hero, prop]})]);
    let command = "fix scene.json --clips Far --clips Near --to 1 --out fixed.glb --json";
    let result = sandbox.run(command).exits(0).json();
    assert_eq!(outcomes(&result), ["mended"]);
    let turn = &result["changes"][0]["turns"][0];
    let frames = ["first_frame", "peak_frame", "last_frame"].map(|key| turn[key].as_i64().unwrap());
    assert!(frames.is_sorted() && frames[0] >= 0, "{turn}");
}

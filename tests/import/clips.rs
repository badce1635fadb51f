//! Clips from other files: on their own rig, and retargeted.

use std::f64::consts::PI;
use std::fs;

use fastrand::Rng;
use glam::{DMat4, DQuat, DVec3, EulerRot};
use occlide::unstable::model_data;
use occlide::{BoneMap, ClipFile, Model, Result};
use serde_json::json;

use crate::fbx_writer::{Fbx, property};
use crate::humanoid::{Humanoid, Motion};
use crate::mutation::{assert_mutants_are_handled, mutant};
use crate::posing::{assert_refused, nodes_at};
use crate::writer::Gltf;

const SEEDS: u64 = 25;

pub fn open(name: &str, bytes: &[u8]) -> Result<ClipFile> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    ClipFile::load(folder.path().join(name))
}

pub fn play(model: &Gltf, clip: &Gltf) -> Result<Model> {
    model
        .load()
        .with_clips(&open("move.glb", &clip.glb())?, &BoneMap::default())
}

#[track_caller]
pub fn assert_posed(model: &Model, time: f32, expected: &[(DVec3, DQuat)]) {
    for (node, (found, expected)) in nodes_at(model, time).iter().zip(expected).enumerate() {
        let is_near =
            found.0.distance(expected.0) < 1e-4 && 1.0 - found.1.dot(expected.1).abs() < 1e-6;
        assert!(is_near, "node {node} is at {found:?}, not {expected:?}");
    }
}

/// Euler angles in FBX's default order.
fn degrees(rotation: DQuat) -> [f64; 3] {
    let (z, y, x) = rotation.to_euler(EulerRot::ZYX);
    [x, y, z].map(f64::to_degrees)
}

/// Two unlike rigs, a motion of the first, and the second's pose in it.
pub fn two_rigs(seed: u64, lacking: &str) -> (Humanoid, Motion, Humanoid, Vec<(DVec3, DQuat)>) {
    let random = &mut Rng::with_seed(seed);
    let (source, target) = (
        Humanoid::random(random, "none"),
        Humanoid::random(random, lacking),
    );
    let motion = Motion::random(&source, random);
    let travel = motion.travel * target.0[0].position.y / source.0[0].position.y;
    let expected = target.posed(&Motion {
        turns: motion.turns.clone(),
        travel,
    });
    (source, motion, target, expected)
}

#[test]
fn on_its_own_rig_a_clip_keeps_its_keys_and_the_model_its_geometry() {
    for (seed, namespace) in (0..).zip(["", "mixamorig:", "mixamorig1:", "mixamorig", "shot:hero:"])
    {
        let (rig, motion, ..) = two_rigs(seed, "none");
        let mut clip = rig
            .renamed(|bone| format!("{namespace}{}", bone.name))
            .clip(&motion);
        // Exporters leave the nodes in whichever pose was on screen.
        clip.json["nodes"][6]["rotation"] = json!([0, 1, 0, 0]);
        let (model, file) = (
            rig.model().load(),
            open("Run Fast.glb", &clip.glb()).unwrap(),
        );
        let dressed = model.with_clips(&file, &BoneMap::default()).unwrap();
        assert_posed(&dressed, 1.0, &rig.posed(&motion));
        assert_eq!(
            (dressed.clips()[0].name(), model.clips().len()),
            ("Run Fast", 0)
        );
        assert_eq!(model_data(&dressed).serial, model_data(&model).serial);
        assert!(!file.match_bones(&model, &BoneMap::default()).retargeted);
    }
}

#[test]
fn the_same_rig_may_be_in_centimetres_under_a_turned_node() {
    let (rig, motion, ..) = two_rigs(1, "none");
    let rig = rig.renamed(|bone| format!("dog's {}", bone.name));
    let lying = DQuat::from_rotation_x(PI / 2.0);
    let mut large = rig.turned(lying.inverse(), DVec3::ZERO, |_| true);
    large.0.iter_mut().for_each(|bone| bone.position *= 100.0);
    let mut model = large.model();
    let armature = json!({"name": "Armature", "children": [0], "scale": [0.01, 0.01, 0.01], "rotation": lying.to_array()});
    model.json["scenes"][0]["nodes"][0] = model.push("nodes", armature).into();
    let mut clip = rig.clip(&motion);
    assert_posed(&play(&model, &clip).unwrap(), 1.0, &rig.posed(&motion));
    // The same holds if the clip has a namesake of that node, which has no keys and is not turned.
    clip.push("nodes", json!({"name": "Armature", "children": [0]}));
    assert_posed(&play(&model, &clip).unwrap(), 1.0, &rig.posed(&motion));
}

#[test]
fn another_humanoid_takes_each_bones_rotation_and_the_scaled_travel() {
    for seed in 0..SEEDS {
        let (source, motion, target, expected) =
            two_rigs(seed, if seed % 2 == 0 { "none" } else { "upperChest" });
        let numbered = |rig: &Humanoid| rig.renamed(|bone| format!("bone {}", bone.role.len()));
        let avatar = target.declare("VRMC_vrm", numbered(&target).model());
        let vrma = source.declare("VRMC_vrm_animation", numbered(&source).clip(&motion));
        for model in [&target.model(), &avatar] {
            for clip in [&source.clip(&motion), &vrma] {
                assert_posed(&play(model, clip).unwrap(), 1.0, &expected);
            }
        }
    }
}

#[test]
fn a_rig_that_faces_back_keeps_facing_back() {
    let about = DQuat::from_rotation_y(PI);
    for seed in 0..SEEDS {
        let (source, motion, target, expected) = two_rigs(seed, "none");
        let target = target.turned(about, DVec3::ZERO, |_| true);
        let expected = Vec::from_iter(
            expected
                .iter()
                .map(|&(position, rotation)| (about * position, about * rotation)),
        );
        for model in [target.model(), target.declare("VRM", target.model())] {
            assert_posed(
                &play(&model, &source.clip(&motion)).unwrap(),
                1.0,
                &expected,
            );
        }
    }
}

#[test]
fn arms_that_rest_in_an_a_pose_point_where_the_clips_do() {
    let lowered = |rig: &Humanoid| {
        [("left", -0.8), ("right", 0.8)]
            .into_iter()
            .fold(rig.clone(), |rig, (side, angle)| {
                let shoulder = rig.0[rig.find(&format!("{side}UpperArm")).unwrap()].position;
                let is_arm = |role: &str| {
                    role.starts_with(side) && (role.ends_with("Arm") || role.ends_with("Hand"))
                };
                rig.turned(DQuat::from_rotation_z(angle), shoulder, is_arm)
            })
    };
    for seed in 0..SEEDS {
        let (source, motion, target, expected) = two_rigs(seed, "none");
        assert_posed(
            &play(&lowered(&target).model(), &source.clip(&motion)).unwrap(),
            1.0,
            &expected,
        );
        let mut clip = source.clip(&motion);
        for (node, (_, rotation)) in lowered(&source).rest_locals().into_iter().enumerate() {
            clip.json["nodes"][node]["rotation"] = json!(rotation.to_array());
        }
        assert_posed(&play(&target.model(), &clip).unwrap(), 1.0, &expected);
    }
}

#[test]
fn a_take_as_mixamo_writes_it_is_retargeted() {
    let (source, motion, target, expected) = two_rigs(3, "upperChest");
    let mut file = Fbx::new(1.0, 1);
    file.take("Take 001", [0.0, 3.0]);
    let (layer, posed, mut ids) = (
        file.take("mixamo.com", [0.0, 1.0]),
        source.posed(&motion),
        Vec::new(),
    );
    for ((bone, (offset, rest)), (_, rotation)) in
        source.0.iter().zip(source.rest_locals()).zip(&posed)
    {
        let own = [
            property("RotationActive", [1]),
            property("PreRotation", degrees(rest)),
            property("Lcl Translation", (offset * 100.0).to_array()),
        ];
        let id = file.node(
            &format!("mixamorig:{}", bone.name),
            bone.parent.map_or(0, |parent| ids[parent]),
            own,
        );
        let above = bone
            .parent
            .map_or(DQuat::IDENTITY, |parent| posed[parent].1);
        file.keys(
            layer,
            id,
            "Lcl Rotation",
            &[
                (0.0, [0.0; 3]),
                (1.0, degrees((above * rest).inverse() * rotation)),
            ],
        );
        ids.push(id);
    }
    file.keys(
        layer,
        ids[0],
        "Lcl Translation",
        &[(1.0, (posed[0].0 * 100.0).to_array())],
    );
    let avatar = target.declare("VRMC_vrm", target.model()).load();
    let model = avatar
        .with_clips(
            &open("Samba.fbx", &file.binary()).unwrap(),
            &BoneMap::default(),
        )
        .unwrap();
    assert_eq!(model.clips()[0].name(), "Samba");
    assert_posed(&model, 1.0, &expected);
}

#[test]
fn nodes_that_were_saved_in_a_pose_give_way_to_the_bind_pose_or_a_warning() {
    let (source, motion, target, expected) = two_rigs(4, "none");
    let posed = source.posed(&motion);
    let (mut file, mut ids) = (Fbx::in_metres(), Vec::new());
    let layer = file.take("Still", [0.0, 1.0]);
    for (bone, (offset, rotation)) in source.0.iter().zip(source.locals(&posed)) {
        let own = [
            property("Lcl Rotation", degrees(rotation)),
            property("Lcl Translation", offset.to_array()),
        ];
        ids.push(file.node(&bone.name, bone.parent.map_or(0, |parent| ids[parent]), own));
    }
    file.keys(
        layer,
        ids[0],
        "Lcl Translation",
        &[(0.0, posed[0].0.to_array())],
    );
    let fit = |file: &Fbx| {
        let clips = open("still.fbx", &file.binary()).unwrap();
        target
            .model()
            .load()
            .with_clips(&clips, &BoneMap::default())
            .unwrap()
    };
    assert!(fit(&file).warnings()[0].contains("this file does not rest in a T-pose"));

    let (_, mesh) = file.triangle(0, []);
    let skin = file.skin(mesh);
    for (bone, id) in source.0.iter().zip(ids) {
        file.cluster(
            skin,
            id,
            DMat4::from_rotation_translation(bone.axes, bone.position),
            &[(0, 1.0)],
        );
    }
    assert_eq!(fit(&file).warnings(), [""; 0]);
    assert_posed(&fit(&file), 0.0, &expected);
}

#[test]
fn root_motion_and_stepped_keys_survive_retargeting() {
    let (source, _, target, _) = two_rigs(5, "none");
    let mut clip = source.model();
    let root = clip.push("nodes", json!({"name": "Root", "children": [0]}));
    let keys = clip.accessor(&[[0.0_f32; 3], [0.0, 0.0, 2.0]]);
    clip.animate(root, "translation", "STEP", &[0.0, 1.0], keys);
    let model = play(&target.model(), &clip).unwrap();
    let stride = 2.0 * target.0[0].position.y / source.0[0].position.y;
    for (time, travel) in [(0.99, 0.0), (1.0, stride)] {
        let expected = target
            .0
            .iter()
            .map(|bone| (bone.position + DVec3::Z * travel, bone.axes));
        assert_posed(&model, time, &Vec::from_iter(expected));
    }
}

#[test]
fn a_clip_that_moves_nothing_is_refused_until_a_bone_map_matches_it() {
    let (source, motion, target, expected) = two_rigs(7, "none");
    let foreign = target.renamed(|bone| format!("os {}", bone.name));
    let (model, file) = (
        foreign.model().load(),
        open("move.glb", &source.clip(&motion).glb()).unwrap(),
    );
    for cause in [
        r#"It moves "Hips", "Spine""#,
        r#"the model has "os Hips""#,
        "no bone that is known as hips",
    ] {
        assert_refused(
            model.with_clips(&file, &BoneMap::default()),
            "move.glb",
            cause,
        );
    }
    let names: serde_json::Value = foreign
        .0
        .iter()
        .map(|bone| (bone.role.clone(), json!(["other", bone.name])))
        .collect();
    let map = BoneMap::from_json(&json!({"humanoid": names}).to_string()).unwrap();
    assert_posed(&model.with_clips(&file, &map).unwrap(), 1.0, &expected);

    let map = BoneMap::from_json(r#"{"rename": {"Head": "os Head"}}"#).unwrap();
    let bones = file.match_bones(&model, &map);
    assert_eq!(bones.matched, [["Head", "os Head"]]);
    assert_eq!(
        (bones.only_in_clips.len(), bones.only_in_model.len()),
        (16, 16)
    );
    assert!(model.with_clips(&file, &map).unwrap().warnings()[0].contains("and 11 more"));
    for (json, cause) in [
        (r#"{"humanoid": {"Pelvis": "a"}}"#, "\"Pelvis\" is no bone"),
        (r#"{"hips": "a"}"#, "unknown field `hips`"),
    ] {
        assert!(
            BoneMap::from_json(json)
                .unwrap_err()
                .to_string()
                .contains(cause)
        );
    }
}

#[test]
fn still_keys_on_a_namesake_above_the_rig_move_nothing() {
    let (source, motion, target, _) = two_rigs(8, "none");
    let mut model = target.renamed(|bone| format!("os {}", bone.name)).model();
    let mut clip = source.clip(&motion);
    let armature = json!({"name": "Armature", "children": [0]});
    model.json["scenes"][0]["nodes"][0] = model.push("nodes", armature.clone()).into();
    let (node, keys) = (
        clip.push("nodes", armature),
        clip.accessor(&[[1.0_f32; 3]; 2]),
    );
    clip.animate(node, "scale", "LINEAR", &[0.0, 1.0], keys);
    assert_refused(play(&model, &clip), "move.glb", "moves none of the nodes");
}

#[test]
fn each_built_in_bone_map_finds_its_rig() {
    let (source, motion, target, expected) = two_rigs(9, "none");
    for entry in fs::read_dir("assets/bone-maps").unwrap() {
        let map: serde_json::Value =
            serde_json::from_slice(&fs::read(entry.unwrap().path()).unwrap()).unwrap();
        let named = target.renamed(|bone| {
            let names = &map["humanoid"][&bone.role];
            names
                .get(0)
                .unwrap_or(names)
                .as_str()
                .unwrap()
                .to_uppercase()
        });
        assert_posed(
            &play(&named.model(), &source.clip(&motion)).unwrap(),
            1.0,
            &expected,
        );
    }
}

#[test]
fn the_range_of_motion_keeps_a_foot_on_the_ground_and_does_what_it_says() {
    for seed in 0..5 {
        let rig = Humanoid::random(&mut Rng::with_seed(seed), "none");
        let model = rig
            .model()
            .load()
            .with_clips(&ClipFile::range_of_motion().unwrap(), &BoneMap::default())
            .unwrap();
        let frames = Vec::from_iter((0..=160).map(|frame| nodes_at(&model, frame as f32 / 10.0)));
        let track = |role: &str| {
            Vec::from_iter(frames.iter().map(|nodes| nodes[rig.find(role).unwrap()].0))
        };
        let ever = |one, other, holds: fn(DVec3, DVec3) -> bool| {
            track(one)
                .into_iter()
                .zip(track(other))
                .any(|(one, other)| holds(one, other))
        };
        assert!(!ever("leftFoot", "rightFoot", |left, right| (left
            .y
            .min(right.y)
            - 0.08)
            .abs()
            > 1e-3));
        assert!(
            ever("leftHand", "head", |hand, head| hand.y > head.y)
                && ever("rightHand", "head", |hand, head| hand.y > head.y)
        );
        assert!(ever("leftUpperLeg", "leftLowerLeg", |hip, knee| hip.y
            < knee.y
            && hip.z < knee.z));
        for [one, other] in [
            ["leftFoot", "rightFoot"],
            ["rightFoot", "leftFoot"],
            ["leftUpperArm", "rightUpperArm"],
        ] {
            assert!(
                ever(one, other, |one, other| one.z > other.z + 0.15),
                "{one}"
            );
        }
    }
}

#[test]
fn the_range_of_motion_keeps_the_hands_off_wide_hips_and_thighs() {
    /// From the middle of a hand to a bone: a stout thigh's radius, half a hand's width, and a gap.
    const CLEARANCE: f64 = 0.22;
    const HAND_LENGTH: f64 = 0.18;
    let range = ClipFile::range_of_motion().unwrap();
    for seed in 0..SEEDS {
        let mut rig = Humanoid::random(&mut Rng::with_seed(seed), "none");
        let node = |role: &str| rig.find(role).unwrap();
        let hands = [(node("leftHand"), DVec3::X), (node("rightHand"), -DVec3::X)];
        let bones = ["left", "right"]
            .map(|side| ["UpperLeg", "LowerLeg"].map(|bone| node(&format!("{side}{bone}"))));
        let shoulder = rig.0[node("leftUpperArm")].position.x;
        let is_leg = |role: &str| role.ends_with("Leg") || role.ends_with("Foot");
        for leg in rig.0.iter_mut().filter(|bone| is_leg(&bone.role)) {
            leg.position.x = shoulder.copysign(leg.position.x);
        }
        let model = (rig.model().load().with_clips(&range, &BoneMap::default())).unwrap();
        for frame in 0..=16 * 30 {
            let nodes = nodes_at(&model, frame as f32 / 30.0);
            for (hand, outward) in hands {
                let (wrist, rotation) = nodes[hand];
                let fingers = rotation * rig.0[hand].axes.inverse() * outward * HAND_LENGTH;
                for point in [wrist, wrist + fingers] {
                    for [hip, knee] in bones.map(|ends| ends.map(|node| nodes[node].0)) {
                        let along = (point - hip).dot(knee - hip) / hip.distance_squared(knee);
                        let gap = point.distance(hip.lerp(knee, along.clamp(0.0, 1.0)));
                        assert!(gap > CLEARANCE, "seed {seed}, frame {frame}: {gap}");
                    }
                }
            }
        }
    }
}

#[test]
fn mutated_clips_and_avatars_play_or_are_refused_cleanly() {
    let (source, motion, target, _) = two_rigs(11, "upperChest");
    let (avatar, map) = (target.declare("VRM", target.model()), BoneMap::default());
    let (model, range) = (avatar.load(), ClipFile::range_of_motion().unwrap());
    let clip = source.declare("VRMC_vrm_animation", source.clip(&motion));
    let load = |bytes: &[u8]| model.with_clips(&open("move.vrma", bytes)?, &map);
    assert_mutants_are_handled(&clip.glb(), load, |random| mutant(&clip, random));
    let load = |bytes: &[u8]| Model::from_gltf("avatar.vrm", bytes)?.with_clips(&range, &map);
    assert_mutants_are_handled(&avatar.glb(), load, |random| mutant(&avatar, random));
}

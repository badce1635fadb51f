//! VRM's node constraints, spring bones and expressions.

use fastrand::Rng;
use glam::{DQuat, DVec3};
use serde_json::{Value, json};

use crate::clips::play;
use crate::humanoid::any_rotation;
use crate::posing::{assert_near, corners, nodes_at};
use crate::writer::Gltf;

/// Node 0 rests in a rotation and follows node 1, which turns from its own rest to another and
/// carries node 2.
pub fn constrained(constraint: Value, [own, rest, turned]: [DQuat; 3]) -> Gltf {
    let mut file = Gltf::triangle();
    file.json["nodes"][0]["rotation"] = json!(own.to_array());
    file.json["nodes"][0]["extensions"]["VRMC_node_constraint"]["constraint"] = constraint;
    file.push(
        "nodes",
        json!({"rotation": rest.to_array(), "children": [2]}),
    );
    file.push("nodes", json!({"translation": [0, 2, 0]}));
    let keys = file.accessor(&[turned.as_quat().to_array()]);
    file.animate(1, "rotation", "LINEAR", &[0.0], keys);
    file
}

#[track_caller]
fn assert_turned(file: &Gltf, expected: DQuat) {
    let found = nodes_at(&file.load(), 0.0)[0].1;
    assert!(
        1.0 - found.dot(expected).abs() < 1e-6,
        "{found} is not {expected}"
    );
}

#[test]
fn a_node_rolls_aims_and_turns_with_its_source() {
    for seed in 0..30 {
        let random = &mut Rng::with_seed(seed);
        let [own, rest, turn] = [(); 3].map(|()| any_rotation(random));
        let copying = constrained(json!({"rotation": {"source": 1}}), [own, rest, rest * turn]);
        assert_turned(&copying, own * turn);

        // Of a twist and then a swing, half of the twist is taken.
        let (angle, axis) = (2.0 * random.f64(), own * DVec3::Y);
        let swing = DQuat::from_axis_angle(axis.any_orthonormal_vector(), random.f64());
        let turned = swing * DQuat::from_axis_angle(axis, angle) * rest;
        let rolling = constrained(
            json!({"roll": {"source": 1, "rollAxis": "Y", "weight": 0.5}}),
            [own, rest, turned],
        );
        assert_turned(&rolling, own * DQuat::from_rotation_y(angle / 2.0));

        let aiming = constrained(
            json!({"aim": {"source": 2, "aimAxis": "NegativeX"}}),
            [own, rest, turn],
        );
        assert_turned(
            &aiming,
            DQuat::from_rotation_arc(own * DVec3::NEG_X, turn * DVec3::Y) * own,
        );
    }
}

#[test]
fn constraints_wait_for_each_other_and_faulty_ones_are_warnings() {
    let turn = DQuat::from_rotation_z(1.0);
    let chained = |first: Value, source: usize| {
        let mut file = constrained(first, [DQuat::IDENTITY, DQuat::IDENTITY, turn]);
        file.json["nodes"][2]["extensions"]["VRMC_node_constraint"]["constraint"]["rotation"]["source"] =
            source.into();
        file
    };
    assert_turned(&chained(json!({"rotation": {"source": 2}}), 1), turn);
    for (constraint, warning) in [
        (json!({"rotation": {"source": 2}}), "in a ring"),
        (json!({"rotation": {"source": 9}}), "node 9 does not exist"),
        (json!({"roll": {"source": 1, "rollAxis": "W"}}), "its axis"),
    ] {
        let file = chained(constraint, 0);
        assert_turned(&file, DQuat::IDENTITY);
        assert!(
            file.load().warnings().join("").contains(warning),
            "{warning}"
        );
    }
}

#[test]
fn an_expression_of_a_vrma_drives_the_morph_targets_of_either_version() {
    let mut clip = Gltf::triangle();
    clip.json["meshes"] = Value::Null;
    clip.json["extensions"]["VRMC_vrm_animation"]["expressions"]["preset"]["happy"]["node"] =
        0.into();
    let keys = clip.accessor(&[[0.0_f32; 3], [2.0, 0.0, 0.0]]);
    clip.animate(0, "translation", "LINEAR", &[0.0, 1.0], keys);
    let groups = json!([{"presetName": "joy", "binds": [{"mesh": 0, "index": 0, "weight": 50}]}]);
    let happy = json!({"happy": {"morphTargetBinds": [{"node": 0, "index": 0, "weight": 0.5}]}});
    for extensions in [
        json!({"VRM": {"blendShapeMaster": {"blendShapeGroups": groups}}}),
        json!({"VRMC_vrm": {"expressions": {"preset": happy}}}),
    ] {
        let mut avatar = Gltf::triangle();
        avatar.morph_target(&[[0.0, 0.0, 4.0]; 3]);
        avatar.json["extensions"] = extensions;
        let model = play(&avatar, &clip).unwrap();
        assert_near(&corners(&model, Some(0.25))[..1], &[[0.0, 0.0, 1.0]]);
        assert_near(&corners(&model, Some(0.75))[..1], &[[0.0, 0.0, 2.0]]);
    }
}

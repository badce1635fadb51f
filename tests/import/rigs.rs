//! Retargeting between rigs that are not tidy trees with tidy names.

use glam::{DMat4, DQuat, DVec3};
use occlide::{BoneMap, ClipFile};
use serde_json::json;

use crate::clips::{assert_posed, open, play, two_rigs};
use crate::humanoid::{Humanoid, Motion};
use crate::posing::nodes_at;
use crate::writer::{Gltf, append};

impl Humanoid {
    /// With these bones, on both sides, as children of another bone or of none.
    fn rehung(&self, parts: &[&str], parent: Option<&str>) -> Self {
        let (mut rig, parent) = (self.clone(), parent.and_then(|role| self.find(role)));
        for bone in &mut rig.0 {
            if parts.iter().any(|part| bone.role.ends_with(part)) {
                bone.parent = parent;
            }
        }
        rig
    }

    /// Its model, with all of its topmost bones in the scene.
    fn whole_model(&self) -> Gltf {
        let mut file = self.model();
        let roots = (0..self.0.len()).filter(|&node| self.0[node].parent.is_none());
        file.json["scenes"][0]["nodes"] = roots.collect();
        file
    }

    fn lowered(&self, by: f64) -> Self {
        let mut rig = self.clone();
        rig.0.iter_mut().for_each(|bone| bone.position.y -= by);
        rig
    }
}

const LOOSE: [(&[&str], Option<&str>); 5] = [
    (&["Foot", "Hand"], None),
    (&["spine"], None),
    (&["UpperLeg", "UpperArm"], None),
    (&["LowerLeg", "Foot", "head"], Some("hips")),
    (&["Leg", "Foot", "Arm", "Hand", "spine"], None),
];

#[test]
fn bones_that_hang_elsewhere_move_as_if_they_did_not() {
    for (seed, (parts, parent)) in (0..).zip(LOOSE) {
        let (source, motion, target, expected) = two_rigs(seed, "none");
        let clip = source.clip(&motion);
        let loose = play(&target.rehung(parts, parent).whole_model(), &clip).unwrap();
        assert_posed(&loose, 1.0, &expected);
        let tidy = play(&target.model(), &clip).unwrap();
        for time in [0.11, 0.52, 0.85] {
            for (loose, tidy) in nodes_at(&loose, time).iter().zip(nodes_at(&tidy, time)) {
                assert!(loose.0.distance(tidy.0) < 0.02, "{parts:?} at {time} s");
            }
        }
        let loose_clip = source.rehung(parts, parent).clip(&motion);
        assert_posed(&play(&target.model(), &loose_clip).unwrap(), 1.0, &expected);
    }
}

#[test]
fn loose_hands_are_raised_from_an_a_pose_and_follow_the_arm_without_a_counterpart() {
    let (source, mut motion, target, _) = two_rigs(2, "none");
    motion.travel = DVec3::ZERO;
    motion
        .turns
        .insert("leftHand".into(), motion.turns["leftLowerArm"]);
    let source = source.renamed(|bone| bone.name.replace("LeftHand", "Claw"));
    let drooping =
        [("left", -0.8), ("right", 0.8)]
            .into_iter()
            .fold(target.clone(), |rig, (side, angle)| {
                let shoulder = rig.0[rig.find(&format!("{side}UpperArm")).unwrap()].position;
                let is_arm = |role: &str| {
                    role.starts_with(side) && (role.ends_with("Arm") || role.ends_with("Hand"))
                };
                rig.turned(DQuat::from_rotation_z(angle), shoulder, is_arm)
            });
    let model = drooping.rehung(&["Hand"], None).whole_model();
    assert_posed(
        &play(&model, &source.clip(&motion)).unwrap(),
        1.0,
        &target.posed(&motion),
    );
}

#[test]
fn a_parent_of_the_hips_and_the_legs_turns_with_the_hips() {
    let (source, motion, target, mut expected) = two_rigs(3, "none");
    let mut rig = target.rehung(&["UpperLeg"], None);
    let (offset, body) = (DVec3::new(0.0, 0.05, 0.1), rig.0.len());
    let mut pelvis = rig.0[0].clone();
    (pelvis.name, pelvis.position) = ("Body".into(), pelvis.position + offset);
    rig.0
        .iter_mut()
        .for_each(|bone| bone.parent = bone.parent.or(Some(body)));
    rig.0.push(pelvis);
    expected.push((expected[0].0 + motion.turns["hips"] * offset, expected[0].1));

    let mut model = Gltf::triangle();
    let nodes = rig.0.iter().zip(rig.rest_locals()).enumerate().map(|(node, (bone, (offset, rotation)))| {
        let children = Vec::from_iter((0..body).filter(|&child| rig.0[child].parent == Some(node)));
        json!({"name": bone.name, "mesh": 0, "children": children, "translation": offset.to_array(), "rotation": rotation.to_array()})
    });
    model.json["nodes"] = nodes.collect();
    model.json["scenes"][0]["nodes"][0] = model.push("nodes", json!({"children": [body]})).into();
    assert_posed(
        &play(&model, &source.clip(&motion)).unwrap(),
        1.0,
        &expected,
    );
}

#[test]
fn the_range_of_motion_keeps_loose_feet_on_the_ground() {
    let (rig, ..) = two_rigs(4, "none");
    let range = ClipFile::range_of_motion().unwrap();
    let [tidy, loose] = [rig.clone(), rig.rehung(&["Foot", "spine"], None)].map(|rig| {
        rig.whole_model()
            .load()
            .with_clips(&range, &BoneMap::default())
            .unwrap()
    });
    for second in 0..=16 {
        assert_posed(&loose, second as f32, &nodes_at(&tidy, second as f32));
    }
}

#[test]
fn a_rig_that_rests_with_its_hips_at_the_origin_stands_whether_its_clip_lifts_it_or_not() {
    let (rig, mut motion, ..) = two_rigs(5, "none");
    motion.travel = DVec3::new(0.3, -0.1, 0.5);
    for (role, turn) in &mut motion.turns {
        if role == "hips" || role.ends_with("Leg") {
            *turn = DQuat::from_rotation_y(0.5);
        }
    }
    let mut target = rig.clone();
    target.0.iter_mut().for_each(|bone| bone.position *= 0.8);
    let (turns, travel) = (motion.turns.clone(), 0.8 * motion.travel);
    let expected = target.posed(&Motion { turns, travel });

    let mut lifted = rig.clip(&motion);
    lifted.json["nodes"][0]["translation"] = json!([0, 0, 0]);
    let hanging = rig.lowered(rig.0[0].position.y).clip(&motion);
    for clip in [lifted, hanging] {
        assert_posed(&play(&target.model(), &clip).unwrap(), 1.0, &expected);
        let avatar = target.declare("VRMC_vrm", target.model());
        let vrma = rig.declare("VRMC_vrm_animation", clip);
        assert_posed(&play(&avatar, &vrma).unwrap(), 1.0, &expected);
    }
}

#[test]
fn meshes_and_controls_may_have_the_names_of_bones() {
    let (source, motion, target, expected) = two_rigs(6, "none");
    let (mut model, mut clip) = (target.model(), source.clip(&motion));
    let armature = json!({"name": "Armature", "children": [0]});
    model.json["scenes"][0]["nodes"][0] = model.push("nodes", armature.clone()).into();
    clip.push("nodes", armature);
    for name in ["Hips", "Spine", "Neck", "LeftFoot"] {
        let mesh = model.push(
            "nodes",
            json!({"name": name, "mesh": 0, "translation": [0, 1, 0]}),
        );
        append(&mut model.json["scenes"][0]["nodes"], mesh.into());
        clip.push("nodes", json!({"name": name}));
    }
    assert_posed(&play(&model, &clip).unwrap(), 1.0, &expected);
}

#[test]
fn skinned_meshes_that_are_named_after_hands_are_no_bones() {
    let (source, motion, target, _) = two_rigs(6, "none");
    let mut model = target
        .renamed(|bone| bone.name.replace("Hand", "Claw"))
        .model();
    for name in ["LeftHand", "RightHand"] {
        let mesh = model.push(
            "nodes",
            json!({"name": name, "mesh": 0, "translation": [0, 1, 0]}),
        );
        append(&mut model.json["scenes"][0]["nodes"], mesh.into());
    }
    let file = open("move.glb", &source.clip(&motion).glb()).unwrap();
    let bones = file.match_bones(&model.load(), &BoneMap::default());
    assert_eq!(bones.only_in_clips, ["LeftHand", "RightHand"]);
}

#[test]
fn an_exporter_may_have_numbered_the_names() {
    let (source, motion, target, expected) = two_rigs(7, "none");
    let numbered = |rig: &Humanoid, prefix: &str, first: usize| {
        let number = |role: &str| first + rig.find(role).unwrap();
        rig.renamed(|bone| format!("{}_{prefix}{}", bone.name, number(&bone.role)))
    };
    let clips = [
        source.clip(&motion),
        numbered(&source, "0", 5).clip(&motion),
    ];
    let copied = target.renamed(|bone| bone.name.replace("Hips", "Hips.001"));
    for model in [numbered(&target, "0", 1), numbered(&target, "", 0), copied] {
        for clip in &clips {
            assert_posed(&play(&model.model(), clip).unwrap(), 1.0, &expected);
        }
    }

    let dog = source.renamed(|bone| format!("dog's {}", bone.name));
    let model = numbered(&dog, "0", 1).model();
    assert_posed(
        &play(&model, &dog.clip(&motion)).unwrap(),
        1.0,
        &dog.posed(&motion),
    );
}

#[test]
fn a_rig_with_loose_feet_keeps_its_own_clips_keys_in_any_saved_pose() {
    let (rig, motion, ..) = two_rigs(8, "none");
    let rig = rig.rehung(&["Foot"], None);
    let mut clip = rig.clip(&motion);
    clip.json["nodes"][rig.find("leftFoot").unwrap()]["translation"] = json!([0.2, 0.3, 0.4]);
    let file = open("step.glb", &clip.glb()).unwrap();
    assert!(
        !file
            .match_bones(&rig.whole_model().load(), &BoneMap::default())
            .retargeted
    );
}

#[test]
fn a_gltf_that_was_saved_in_a_pose_gives_way_to_its_skins_bind_pose() {
    let (source, motion, target, expected) = two_rigs(9, "none");
    let (_, saved, ..) = two_rigs(10, "none");
    let lying = DQuat::from_rotation_x(-std::f64::consts::FRAC_PI_2);
    for (scale, rotation) in [(1.0, DQuat::IDENTITY), (100.0, lying)] {
        let mut model = target.model();
        for (node, (_, rotation)) in target.locals(&target.posed(&saved)).into_iter().enumerate() {
            model.json["nodes"][node]["rotation"] = json!(rotation.to_array());
        }
        let space = DMat4::from_scale(DVec3::splat(scale)) * DMat4::from_quat(rotation);
        let inverse_binds = target.0.iter().map(|bone| {
            let bind = DMat4::from_rotation_translation(bone.axes, bone.position);
            (bind.inverse() * space).as_mat4().to_cols_array()
        });
        let inverse_binds = model.accessor(&Vec::from_iter(inverse_binds));
        let joints = Vec::from_iter(0..target.0.len());
        let skin = model.push(
            "skins",
            json!({"joints": joints, "inverseBindMatrices": inverse_binds}),
        );
        let mesh = json!({"mesh": 0, "skin": skin, "scale": [scale, scale, scale], "rotation": rotation.to_array()});
        let mesh = model.push("nodes", mesh);
        append(&mut model.json["scenes"][0]["nodes"], mesh.into());
        let played = play(&model, &source.clip(&motion)).unwrap();
        assert_posed(&played, 1.0, &expected);
        assert!(!played.warnings().iter().any(|one| one.contains("T-pose")));
    }
}

//! A humanoid of any proportions, bone axes and names, written as a model or as a clip. Its poses
//! are worked out here in f64, from each bone's rotation in model space.

use std::collections::BTreeMap;

use fastrand::Rng;
use glam::{DQuat, DVec3};
use serde_json::{Value, json};

use crate::writer::{Gltf, append};

/// A bone's names in VRM and Mixamo, its parent, and its offset in a T-pose that faces +Z.
const TRUNK: [(&str, &str, &str, [f64; 3]); 5] = [
    ("hips", "Hips", "", [0.0, 1.0, 0.0]),
    ("spine", "Spine", "hips", [0.0, 0.1, 0.0]),
    ("chest", "Spine1", "spine", [0.0, 0.15, 0.0]),
    ("upperChest", "Spine2", "chest", [0.0, 0.15, 0.0]),
    ("head", "Head", "upperChest", [0.0, 0.2, 0.0]),
];
const LEFT_LIMBS: [(&str, &str, &str, [f64; 3]); 6] = [
    ("UpperArm", "Arm", "upperChest", [0.2, 0.05, 0.0]),
    ("LowerArm", "ForeArm", "UpperArm", [0.3, 0.0, 0.0]),
    ("Hand", "Hand", "LowerArm", [0.25, 0.0, 0.0]),
    ("UpperLeg", "UpLeg", "hips", [0.1, -0.05, 0.0]),
    ("LowerLeg", "Leg", "UpperLeg", [0.0, -0.45, 0.0]),
    ("Foot", "Foot", "LowerLeg", [0.0, -0.42, 0.0]),
];

#[derive(Clone)]
pub struct Bone {
    pub role: String,
    pub name: String,
    pub parent: Option<usize>,
    /// At rest, in model space.
    pub position: DVec3,
    pub axes: DQuat,
}

/// Its bones are the first nodes of its files.
#[derive(Clone)]
pub struct Humanoid(pub Vec<Bone>);

/// Each bone's rotation in model space away from its rest, and how far the hips have gone.
pub struct Motion {
    pub turns: BTreeMap<String, DQuat>,
    pub travel: DVec3,
}

pub fn any_rotation(random: &mut Rng) -> DQuat {
    DQuat::from_array(std::array::from_fn(|_| random.f64() - 0.5)).normalize()
}

impl Motion {
    pub fn random(rig: &Humanoid, random: &mut Rng) -> Self {
        Self {
            turns: rig
                .0
                .iter()
                .map(|bone| (bone.role.clone(), any_rotation(random)))
                .collect(),
            travel: any_rotation(random).xyz(),
        }
    }
}

impl Humanoid {
    /// It has Mixamo's names, and stands with its ankles 8 cm above the ground.
    pub fn random(random: &mut Rng, without: &str) -> Self {
        let stretches: [f64; 6] = std::array::from_fn(|_| 0.6 + random.f64());
        let trunk = TRUNK.map(|bone| (["", ""], DVec3::ONE, bone));
        let limbs = [(["left", "Left"], 1.0), (["right", "Right"], -1.0)]
            .into_iter()
            .flat_map(|(side, sign)| {
                (LEFT_LIMBS.into_iter().zip(stretches))
                    .map(move |(bone, stretch)| (side, DVec3::new(sign, 1.0, 1.0) * stretch, bone))
            });
        let mut rig = Self(Vec::new());
        for ([side, prefix], stretch, (role, name, parent, offset)) in
            trunk.into_iter().chain(limbs)
        {
            let parent = if parent == without { "chest" } else { parent };
            let parent = rig.find(&format!("{side}{parent}")).or(rig.find(parent));
            let position = parent.map_or(DVec3::ZERO, |parent| rig.0[parent].position)
                + DVec3::from(offset) * stretch;
            if role != without {
                let (role, name) = (format!("{side}{role}"), format!("{prefix}{name}"));
                rig.0.push(Bone {
                    role,
                    name,
                    parent,
                    position,
                    axes: any_rotation(random),
                });
            }
        }
        let lift = 0.08 - rig.0.last().unwrap().position.y;
        rig.0.iter_mut().for_each(|bone| bone.position.y += lift);
        rig
    }

    pub fn find(&self, role: &str) -> Option<usize> {
        self.0.iter().position(|bone| bone.role == role)
    }

    pub fn renamed(&self, name: impl Fn(&Bone) -> String) -> Self {
        Self(
            self.0
                .iter()
                .map(|bone| Bone {
                    name: name(bone),
                    ..bone.clone()
                })
                .collect(),
        )
    }

    /// With another rest pose, in which the bones that `is_turned` picks have turned about a point.
    pub fn turned(&self, turn: DQuat, centre: DVec3, is_turned: impl Fn(&str) -> bool) -> Self {
        let mut rig = self.clone();
        for bone in rig.0.iter_mut().filter(|bone| is_turned(&bone.role)) {
            (bone.position, bone.axes) =
                (centre + turn * (bone.position - centre), turn * bone.axes);
        }
        rig
    }

    /// Each bone's position and rotation in model space.
    pub fn posed(&self, motion: &Motion) -> Vec<(DVec3, DQuat)> {
        let mut posed: Vec<(DVec3, DQuat)> = Vec::new();
        for bone in &self.0 {
            let position = bone.parent.map_or(bone.position + motion.travel, |parent| {
                posed[parent].0
                    + motion.turns[&self.0[parent].role] * (bone.position - self.0[parent].position)
            });
            posed.push((position, motion.turns[&bone.role] * bone.axes));
        }
        posed
    }

    pub fn locals(&self, posed: &[(DVec3, DQuat)]) -> Vec<(DVec3, DQuat)> {
        let local = |(bone, &(position, rotation)): (&Bone, &(DVec3, DQuat))| {
            let (origin, axes) = bone
                .parent
                .map_or((DVec3::ZERO, DQuat::IDENTITY), |parent| posed[parent]);
            (
                axes.inverse() * (position - origin),
                axes.inverse() * rotation,
            )
        };
        self.0.iter().zip(posed).map(local).collect()
    }

    pub fn rest_locals(&self) -> Vec<(DVec3, DQuat)> {
        self.locals(&Vec::from_iter(
            self.0.iter().map(|bone| (bone.position, bone.axes)),
        ))
    }

    /// Each bone carries a triangle.
    pub fn model(&self) -> Gltf {
        let mut file = Gltf::triangle();
        file.json["nodes"] = json!([]);
        for (bone, (offset, rotation)) in self.0.iter().zip(self.rest_locals()) {
            let node = json!({"name": bone.name, "mesh": 0, "translation": offset.to_array(), "rotation": rotation.to_array()});
            let node = file.push("nodes", node);
            if let Some(parent) = bone.parent {
                append(&mut file.json["nodes"][parent]["children"], node.into());
            }
        }
        file
    }

    /// A file without meshes, whose clip goes from rest to this motion in a second.
    pub fn clip(&self, motion: &Motion) -> Gltf {
        let mut file = self.model();
        file.json["meshes"] = Value::Null;
        for (node, keys) in self
            .rest_locals()
            .into_iter()
            .zip(self.locals(&self.posed(motion)))
            .enumerate()
        {
            file.json["nodes"][node]["mesh"] = Value::Null;
            let keys = <[_; 2]>::from(keys);
            let rotations = file.accessor(&keys.map(|(_, rotation)| rotation.as_quat().to_array()));
            file.animate(node, "rotation", "LINEAR", &[0.0, 1.0], rotations);
            let offsets = file.accessor(&keys.map(|(offset, _)| offset.as_vec3().to_array()));
            file.animate(node, "translation", "LINEAR", &[0.0, 1.0], offsets);
        }
        file
    }

    /// Says which node is which bone, in `VRM`, `VRMC_vrm` or `VRMC_vrm_animation`.
    pub fn declare(&self, extension: &str, mut file: Gltf) -> Gltf {
        let bones = self.0.iter().enumerate();
        file.json["extensions"][extension]["humanoid"]["humanBones"] = match extension {
            "VRM" => bones
                .map(|(node, bone)| json!({"bone": bone.role, "node": node}))
                .collect(),
            _ => bones
                .map(|(node, bone)| (bone.role.clone(), json!({"node": node})))
                .collect(),
        };
        file
    }
}

//! How a humanoid stands at rest: which way it faces, how high its hips are, and how it holds its arms.

use std::f32::consts::PI;

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::bone_map::{BoneMap, Bones};
use crate::model::rig::Rig;
use crate::model::skeleton::Skeleton;

/// A rig without one of these is no humanoid.
const NEEDED_BONES: [&str; 9] = [
    "hips",
    "leftUpperLeg",
    "leftLowerLeg",
    "rightUpperLeg",
    "rightLowerLeg",
    "leftUpperArm",
    "leftLowerArm",
    "rightUpperArm",
    "rightLowerArm",
];
/// Arms that rest within this angle of straight out are in a T-pose, and are left as they are.
const T_POSE_SLACK: f32 = 15.0 * PI / 180.0;

pub(super) struct Stance<'a> {
    pub skeleton: &'a Skeleton,
    pub bones: Bones,
    pub hips: usize,
    /// Whether its file says that it is a humanoid, as a VRM does.
    pub is_declared: bool,
    /// Each node's transform in model space.
    pub places: Vec<Affine3A>,
    /// Each node's rotation in model space.
    pub turns: Vec<Quat>,
    /// For each node, the rotation in model space that would bring it into a T-pose.
    pub to_t_pose: Vec<Quat>,
    /// Takes X to its left, Y up and Z to its front.
    pub facing: Quat,
}

impl<'a> Stance<'a> {
    /// The error names a bone that the rig lacks.
    pub fn new(skeleton: &'a Skeleton, rig: &Rig, map: &BoneMap) -> Result<Self, &'static str> {
        let bones = map.bones(skeleton, rig);
        let needed = if rig.humanoid.is_some() {
            &NEEDED_BONES[..1]
        } else {
            &NEEDED_BONES
        };
        if let Some(missing) = needed.iter().find(|&&bone| !bones.contains_key(bone)) {
            return Err(missing);
        }
        let mut places = Vec::new();
        skeleton.pose(None, &mut places);
        let mut turns = Vec::from_iter(skeleton.rest_parts().iter().map(|parts| parts.rotation));
        for &node in &skeleton.parents_first {
            turns[node] = skeleton.parents[node].map_or(turns[node], |parent| {
                (turns[parent] * turns[node]).normalize()
            });
        }
        let mut stance = Self {
            skeleton,
            hips: bones["hips"],
            bones,
            is_declared: rig.humanoid.is_some(),
            to_t_pose: vec![Quat::IDENTITY; places.len()],
            places,
            turns,
            facing: Quat::IDENTITY,
        };
        match &rig.humanoid {
            Some(humanoid) if humanoid.faces_back => {
                stance.facing = Quat::from_xyzw(0.0, 1.0, 0.0, 0.0)
            }
            Some(_) => {}
            None => {
                stance.facing = stance.find_facing().unwrap_or_default();
                stance.spread_arm("left", stance.facing * Vec3::X);
                stance.spread_arm("right", stance.facing * Vec3::NEG_X);
            }
        }
        Ok(stance)
    }

    pub fn up(&self) -> Vec3 {
        self.facing * Vec3::Y
    }

    /// Above the origin or, for a rig that does not stand there, above its feet.
    pub fn hip_height(&self) -> f32 {
        let height = |node: usize| self.up().dot(self.places[node].translation.into());
        let hips = height(self.hips);
        let feet = ["leftFoot", "rightFoot", "leftToes", "rightToes"];
        let feet = feet.into_iter().filter_map(|bone| self.bones.get(bone));
        match feet.map(|&node| height(node)).reduce(f32::min) {
            Some(foot) if !self.is_declared && foot.abs() > 0.5 * (hips - foot) => hips - foot,
            _ => hips,
        }
    }

    /// The rest rotation of a node's parent, in model space.
    pub fn turn_above(&self, node: usize) -> Quat {
        self.skeleton.parents[node].map_or(Quat::IDENTITY, |parent| self.turns[parent])
    }

    /// From model space to the space that the hips' keys are in.
    pub fn into_hips_parent(&self) -> Affine3A {
        let parent = self.skeleton.parents[self.hips];
        parent.map_or(Affine3A::IDENTITY, |parent| self.places[parent].inverse())
    }

    fn way(&self, from: &str, to: &str) -> Option<Vec3> {
        let place = |bone| Some(self.places[*self.bones.get(bone)?].translation);
        Vec3::from(place(to)? - place(from)?).try_normalize()
    }

    /// Rigs stand along the axes, so the nearest axis is truer than a slightly leaning spine.
    fn find_facing(&self) -> Option<Quat> {
        let nearest_axis = |way: Vec3| {
            let axis = way.abs().max_position();
            Vec3::AXES[axis] * way[axis].signum()
        };
        let up = self.way("leftLowerLeg", "leftUpperArm")?
            + self.way("rightLowerLeg", "rightUpperArm")?;
        let up = nearest_axis(up);
        let left = nearest_axis(
            self.way("rightUpperLeg", "leftUpperLeg")?
                .reject_from(up)
                .try_normalize()?,
        );
        Some(Quat::from_mat3(&Mat3::from_cols(left, up, left.cross(up))))
    }

    /// Straightens an arm that rests in an A-pose, joint by joint.
    fn spread_arm(&mut self, side: &str, outward: Vec3) {
        let [upper, lower, hand] =
            ["UpperArm", "LowerArm", "Hand"].map(|bone| format!("{side}{bone}"));
        let is_drooping = |way: Vec3| way.angle_between(outward) > T_POSE_SLACK;
        if !self.way(&upper, &lower).is_some_and(is_drooping) {
            return;
        }
        for (bone, next) in [(&upper, &lower), (&lower, &hand)] {
            let (node, Some(way)) = (self.bones[bone], self.way(bone, next)) else {
                continue;
            };
            let so_far = self.to_t_pose[node];
            let turn = Quat::from_rotation_arc((so_far * way).normalize(), outward) * so_far;
            for (own, is_below) in self
                .to_t_pose
                .iter_mut()
                .zip(self.skeleton.branches(&[node]))
            {
                *own = if is_below { turn } else { *own };
            }
        }
    }
}

//! How a humanoid stands at rest: which way it faces, where its bones hang, and how it holds its arms.

use std::f32::consts::PI;

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::anatomy::Bones;
use super::bone_map::BoneMap;
use super::constraints::{ParentConstraint, find_constraints, find_pelvis};
use crate::model::constraint::lineage;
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

/// The joints of a rig at rest mirror each other to this share of its height.
const SYMMETRY_SLACK: f32 = 0.05;
/// Its thighs and shins hang within this angle of straight down.
const LEG_SLACK: f32 = 35.0 * PI / 180.0;
/// A bind pose is in the model's units if its thigh is within this share of the length at rest.
const LENGTH_SLACK: f32 = 0.1;

pub(super) struct RestPose<'a> {
    pub skeleton: &'a Skeleton,
    pub bones: Bones,
    pub hips: usize,
    /// The node that takes the root motion: the hips, or one above them.
    pub pelvis: usize,
    pub constraints: Vec<ParentConstraint>,
    /// Whether its file says that it is a humanoid, as a VRM does.
    pub is_declared: bool,
    /// Whether it is symmetrical with its legs straight down, and so was not saved in mid-motion.
    pub is_neutral: bool,
    /// Each node's transform in model space as it stands: as its file has it, or in the bind pose.
    pub globals: Vec<Affine3A>,
    /// From model space to the space that the pelvis's keys are in.
    pub into_pelvis_parent: Affine3A,
    /// Each node's rotation in model space, as its file has it.
    pub rotations: Vec<Quat>,
    /// For each node, the rotation in model space that would bring it from there into a T-pose.
    pub to_t_pose: Vec<Quat>,
    /// Takes X to its left, Y up and Z to its front.
    pub facing: Quat,
}

impl<'a> RestPose<'a> {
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
        let globals = skeleton.rest_globals();
        let mut rotations = Vec::from_iter(skeleton.rest_trs.iter().map(|trs| trs.rotation));
        for &node in &skeleton.parents_first {
            if let Some(parent) = skeleton.parents[node] {
                rotations[node] = (rotations[parent] * rotations[node]).normalize();
            }
        }
        let hips = bones["hips"];
        let mut rest = Self {
            skeleton,
            hips,
            bones,
            is_declared: rig.humanoid.is_some(),
            is_neutral: true,
            pelvis: hips,
            constraints: Vec::new(),
            into_pelvis_parent: Affine3A::IDENTITY,
            to_t_pose: vec![Quat::IDENTITY; globals.len()],
            globals,
            rotations,
            facing: Quat::IDENTITY,
        };
        let thigh = rest.leg_length() / 2.0;
        rest.pelvis = find_pelvis(skeleton, &rest.bones, &rest.globals, thigh);
        rest.constraints = find_constraints(skeleton, &rest.bones, rest.pelvis);
        if let Some(parent) = skeleton.parents[rest.pelvis] {
            rest.into_pelvis_parent = rest.globals[parent].inverse();
        }
        match &rig.humanoid {
            Some(humanoid) if humanoid.faces_back => rest.facing = Quat::from_rotation_y(PI),
            Some(_) => {}
            None => {
                rest.look_at_pose();
                // Exporters leave a file's nodes in whichever pose was on screen.
                if !rest.is_neutral
                    && let Some(space) = rest.bind_space(rig)
                {
                    rest.take_bind_pose(rig, space);
                    rest.look_at_pose();
                }
                rest.spread_arm(rig, "left", rest.facing * Vec3::X);
                rest.spread_arm(rig, "right", rest.facing * Vec3::NEG_X);
            }
        }
        Ok(rest)
    }

    /// For each bone that both rigs have, its node in this one and in the other.
    pub fn shared_bones(&self, other: &Self) -> Vec<(usize, usize)> {
        let both = |(bone, &node)| Some((node, *other.bones.get(bone)?));
        self.bones.iter().filter_map(both).collect()
    }

    pub fn up(&self) -> Vec3 {
        self.facing * Vec3::Y
    }

    pub fn height(&self, node: usize) -> f32 {
        self.up().dot(self.globals[node].translation.into())
    }

    /// Twice a thigh's, since a rig need have no feet.
    pub fn leg_length(&self) -> f32 {
        let thigh = self
            .position("leftUpperLeg")
            .zip(self.position("leftLowerLeg"));
        thigh.map_or(0.0, |(hip, knee)| 2.0 * hip.distance(knee))
    }

    pub fn is_constrained(&self, node: usize) -> bool {
        self.constraints
            .iter()
            .any(|constraint| constraint.node == node)
    }

    /// A node, and then each node above it.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        lineage(&self.skeleton.parents, node)
    }

    /// The rest rotation of a node's parent, in model space.
    pub fn parent_rotation(&self, node: usize) -> Quat {
        self.skeleton.parents[node].map_or(Quat::IDENTITY, |parent| self.rotations[parent])
    }

    fn position(&self, bone: &str) -> Option<Vec3> {
        Some(self.globals[*self.bones.get(bone)?].translation.into())
    }

    fn direction(&self, from: &str, to: &str) -> Option<Vec3> {
        (self.position(to)? - self.position(from)?).try_normalize()
    }

    fn look_at_pose(&mut self) {
        self.facing = self.find_facing().unwrap_or_default();
        self.is_neutral = self.looks_neutral() == Some(true);
    }

    fn looks_neutral(&self) -> Option<bool> {
        let sideways = self.facing * Vec3::X;
        let middle = self
            .position("leftUpperLeg")?
            .midpoint(self.position("rightUpperLeg")?);
        let height = 2.0
            * self
                .position("leftUpperArm")?
                .distance(self.position("leftLowerLeg")?);
        let is_mirrored = |bone: &str| {
            let [left, right] = ["left", "right"]
                .map(|side| Some(self.position(&format!("{side}{bone}"))? - middle));
            left.zip(right).is_none_or(|(left, right)| {
                left.reflect(sideways).distance(right) <= SYMMETRY_SLACK * height
            })
        };
        let hangs = |[from, to]: [&str; 2]| {
            self.direction(from, to)
                .is_none_or(|direction| direction.angle_between(-self.up()) <= LEG_SLACK)
        };
        let legs = [
            ["leftUpperLeg", "leftLowerLeg"],
            ["leftLowerLeg", "leftFoot"],
        ];
        Some(
            ["UpperArm", "LowerArm", "Hand", "LowerLeg", "Foot"]
                .into_iter()
                .all(is_mirrored)
                && legs.into_iter().all(hangs),
        )
    }

    /// From the space of the bind pose to the model's: whichever keeps the size of the rig, and moves
    /// its bones least. `None` if there is no bind pose, or neither does.
    fn bind_space(&self, rig: &Rig) -> Option<Affine3A> {
        let bound = |node: &usize| Some(Vec3::from(rig.bind_pose.get(node)?.translation));
        let thigh = bound(&self.bones["leftLowerLeg"])? - bound(&self.bones["leftUpperLeg"])?;
        let keeps_size = |space: &Affine3A| {
            let length = 2.0 * space.transform_vector3(thigh).length();
            (length - self.leg_length()).abs() <= LENGTH_SLACK * length
        };
        let movement = |space: &Affine3A| -> f32 {
            let distances = self.bones.values().filter_map(|node| {
                let position = space.transform_point3(bound(node)?);
                Some(position.distance(self.globals[*node].translation.into()))
            });
            distances.sum()
        };
        let of_mesh = rig.bound_mesh.map(|node| self.globals[node]);
        let spaces = [Affine3A::IDENTITY].into_iter().chain(of_mesh);
        (spaces.filter(keeps_size)).min_by(|one, other| movement(one).total_cmp(&movement(other)))
    }

    /// A node that no skin was bound to follows its parent there.
    fn take_bind_pose(&mut self, rig: &Rig, space: Affine3A) {
        for &node in &self.skeleton.parents_first {
            if let Some(&bind) = rig.bind_pose.get(&node) {
                self.globals[node] = space * bind;
                let turn = self.globals[node].to_scale_rotation_translation().1;
                self.to_t_pose[node] = (turn * self.rotations[node].inverse()).normalize();
            } else if let Some(parent) = self.skeleton.parents[node] {
                self.globals[node] = self.globals[parent] * self.skeleton.rest_trs[node].matrix();
                self.to_t_pose[node] = self.to_t_pose[parent];
            }
        }
    }

    /// Rigs stand along the axes, so the nearest axis is truer than a slightly leaning spine.
    fn find_facing(&self) -> Option<Quat> {
        let nearest_axis = |direction: Vec3| {
            let axis = direction.abs().max_position();
            Vec3::AXES[axis] * direction[axis].signum()
        };
        let up = self.direction("leftLowerLeg", "leftUpperArm")?
            + self.direction("rightLowerLeg", "rightUpperArm")?;
        let up = nearest_axis(up);
        let left = nearest_axis(
            self.direction("rightUpperLeg", "leftUpperLeg")?
                .reject_from(up)
                .try_normalize()?,
        );
        Some(Quat::from_mat3(&Mat3::from_cols(left, up, left.cross(up))))
    }

    /// To a bone's farthest child. A forearm may carry fingers, or a hand that no map knows.
    fn direction_to_tip(&self, rig: &Rig, bone: &str) -> Option<Vec3> {
        let (node, start) = (self.bones[bone], self.position(bone)?);
        let children = (0..self.globals.len()).filter(|child| {
            self.skeleton.parents[*child] == Some(node) && !rig.mesh_nodes.contains(child)
        });
        let directions = children.map(|child| Vec3::from(self.globals[child].translation) - start);
        let longest = directions.max_by(|one, other| one.length().total_cmp(&other.length()))?;
        longest.try_normalize()
    }

    /// Marks a node, and all that lie below it or are constrained to those.
    fn limb(&self, node: usize) -> Vec<bool> {
        let mut roots = vec![node];
        for constraint in &self.constraints {
            if (self.lineage(constraint.target)).any(|above| roots.contains(&above)) {
                roots.push(constraint.node);
            }
        }
        self.skeleton.branches(&roots)
    }

    /// Straightens an arm that rests in an A-pose, joint by joint.
    fn spread_arm(&mut self, rig: &Rig, side: &str, outward: Vec3) {
        let [upper, lower, hand] =
            ["UpperArm", "LowerArm", "Hand"].map(|bone| format!("{side}{bone}"));
        let is_drooping = |direction: Vec3| direction.angle_between(outward) > T_POSE_SLACK;
        if !self.direction(&upper, &lower).is_some_and(is_drooping) {
            return;
        }
        let mut so_far = Quat::IDENTITY;
        for (bone, next) in [(&upper, &lower), (&lower, &hand)] {
            let direction = (self
                .direction(bone, next)
                .or_else(|| self.direction_to_tip(rig, bone)))
            .map_or(outward, |direction| (so_far * direction).normalize());
            let turn = Quat::from_rotation_arc(direction, outward);
            so_far = turn * so_far;
            let below = self.limb(self.bones[bone]);
            for (own, _) in self
                .to_t_pose
                .iter_mut()
                .zip(below)
                .filter(|(_, is_below)| *is_below)
            {
                *own = turn * *own;
            }
        }
    }
}

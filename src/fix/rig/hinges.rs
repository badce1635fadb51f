//! Learns from a model's own clips which joints are hinges, so that no knee is bent sideways.
//!
//! A hinge is the middle joint of a limb whose lower bone always lies in one plane with the upper. The bone's
//! direction is read, and not its rotation, since a captured forearm also twists about itself.

use glam::{Quat, Vec3};
use nalgebra::{Matrix3, Vector3};

use crate::model::clip::Clip;
use crate::model::skeleton::Skeleton;

const POSES_OF_A_CLIP: usize = 12;
/// A joint that has never bent this far, in degrees, has shown no plane.
const LEAST_BEND: f32 = 15.0;
/// How far a hinge's bone leaves its plane, over how far it bends within it.
const MOST_WOBBLE: f32 = 0.3;
/// Neither bone of a limb is this many times as long as the other.
const MOST_LENGTH_RATIO: f32 = 2.5;
/// A hinge may always bend this far, in degrees, whatever the clips show.
const FULL_BEND: f32 = 140.0;

/// All its vectors are in the space of the joint's parent, but for `bone`.
#[derive(Clone, Copy)]
pub struct Hinge {
    /// A positive turn about it bends the limb.
    pub axis: Vec3,
    /// The least and the greatest bend, in radians.
    pub range: [f32; 2],
    straight: Vec3,
    /// The way to the next joint, in the joint's own space.
    bone: Vec3,
}

impl Hinge {
    /// `bone` leads to the next joint, and `rotations` are those that the joint is seen to take.
    pub fn learn(skeleton: &Skeleton, node: usize, bone: Vec3, rotations: &[Quat]) -> Option<Self> {
        let rest = skeleton.rest_trs[node];
        let (upper, lower) = (rest.translation, bone * rest.scale);
        let ratio = upper.length() / lower.length();
        if !(1.0 / MOST_LENGTH_RATIO..MOST_LENGTH_RATIO).contains(&ratio) {
            return None;
        }
        let (straight, bone) = (upper.normalize(), lower.normalize());
        let bends = Vec::from_iter(rotations.iter().map(|&turn| straight.cross(turn * bone)));
        let scatter: Matrix3<f32> = (bends.iter())
            .map(|bend| Vector3::from(bend.to_array()))
            .map(|bend| bend * bend.transpose())
            .sum();
        let eigen = scatter.symmetric_eigen();
        let (main, within) = eigen.eigenvalues.argmax();
        let wobble = ((eigen.eigenvalues.sum() - within).max(0.0) / within).sqrt();
        let axis = Vec3::from_slice(eigen.eigenvectors.column(main).as_slice());
        let mut hinge = Self {
            axis: axis * bends.iter().sum::<Vec3>().dot(axis).signum(),
            range: [0.0, FULL_BEND.to_radians()],
            straight,
            bone,
        };
        let angles = Vec::from_iter(rotations.iter().map(|&turn| hinge.bend(turn)));
        let least = angles.iter().copied().fold(f32::MAX, f32::min);
        let most = angles.iter().copied().fold(f32::MIN, f32::max);
        hinge.range = [least.min(0.0), most.max(hinge.range[1])];
        // A shoulder that one clip swings to and fro lies in a plane too, but on both sides of straight.
        let is_one_sided = least > -most / 2.0;
        (wobble < MOST_WOBBLE && most > LEAST_BEND.to_radians() && is_one_sided).then_some(hinge)
    }

    /// How far the limb is from straight at this rotation of the joint, in radians.
    pub fn bend(&self, rotation: Quat) -> f32 {
        let lower = rotation * self.bone;
        (self.straight.cross(lower).dot(self.axis)).atan2(self.straight.dot(lower))
    }
}

/// A node's rotation at rest, and at some times of each clip.
pub fn seen_rotations(skeleton: &Skeleton, node: usize, clips: &[&Clip]) -> Vec<Quat> {
    let mut rotations = vec![skeleton.rest_trs[node].rotation];
    for clip in clips {
        rotations.extend((0..POSES_OF_A_CLIP).map(|pose| {
            let time = clip.duration() as f32 * pose as f32 / POSES_OF_A_CLIP as f32;
            skeleton.keyed(node, clip.channels_of(node), time).rotation
        }));
    }
    rotations
}

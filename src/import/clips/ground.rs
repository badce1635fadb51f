//! Keeps a humanoid's feet on the ground by moving its hips, whatever the lengths of its legs.

use glam::{Affine3A, Vec3};

use super::rest_pose::RestPose;
use crate::error::Result;
use crate::model::channel::{Channel, Property};
use crate::model::clip::Clip;

const KEYS_PER_SECOND: f32 = 30.0;

/// The clip, with the lower foot as high as at rest, and the point between the feet in its place.
pub(super) fn grounded(clip: &Clip, rig: &RestPose) -> Result<Clip> {
    let foot = |side: &str| {
        ["Foot", "LowerLeg"]
            .iter()
            .find_map(|bone| rig.bones.get(&format!("{side}{bone}")))
    };
    let (Some(&left), Some(&right)) = (foot("left"), foot("right")) else {
        return Ok(clip.clone());
    };
    let up = rig.up();
    let footing = |globals: &[Affine3A]| {
        let [left, right] = [left, right].map(|foot| Vec3::from(globals[foot].translation));
        left.midpoint(right).reject_from(up) + up * left.dot(up).min(right.dot(up))
    };
    let last = (clip.duration() as f32 * KEYS_PER_SECOND).round() as u32;
    let mut globals = Vec::new();
    let keys = (0..=last).map(|key| {
        let time = key as f32 / KEYS_PER_SECOND;
        rig.skeleton.pose(Some((clip, time)), &mut globals);
        let hips =
            Vec3::from(globals[rig.pelvis].translation) + footing(&rig.globals) - footing(&globals);
        (time, rig.into_pelvis_parent.transform_point3(hips).into())
    });
    let travel = Channel::linear::<3>(rig.pelvis, Property::Translation, keys);
    let turns = clip
        .channels()
        .iter()
        .filter(|channel| channel.property != Property::Translation);
    clip.remade(clip.name(), turns.cloned().chain([travel]).collect())
}

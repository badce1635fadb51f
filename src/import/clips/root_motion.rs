//! Root motion: carries the hips' translation from one humanoid to another, scaled by the ratio of their hip heights.
//!
//! Most rigs rest with their feet on the floor, at height 0. One from BVH or SMPL rests with its hips
//! there, and its clips either lift it onto that floor or leave it hanging: each clip shows which.

use glam::{Affine3A, Quat, Vec3};

use super::resampling::Resampler;
use super::rest_pose::RestPose;
use crate::error::Result;
use crate::model::channel::{Channel, Property};
use crate::model::clip::Clip;

const FEET: [&str; 4] = ["leftFoot", "rightFoot", "leftToes", "rightToes"];
/// The poses of a clip in which its floor is looked for.
const FLOOR_SAMPLES: usize = 33;

/// The translation that takes the target's pelvis to where its hips should be. `to_target_axes` leads from
/// the source's model space to the target's.
pub(super) fn root_motion(
    [source, target]: [&RestPose; 2],
    to_target_axes: Quat,
    clip: &Clip,
    sampler: &mut Resampler,
) -> Result<Channel> {
    let chain = Vec::from_iter(source.lineage(source.hips));
    let keys = chain.iter().flat_map(|&node| clip.channels_of(node));
    let moves_hips = |channel: &&Channel| match channel.node == source.hips {
        true => channel.property == Property::Translation,
        false => channel.property.is_transform(),
    };
    let keys: Vec<_> = keys.filter(moves_hips).collect();
    let times = sampler.times(&keys, chain.len())?;

    let both_stand = stands(source) && stands(target);
    let [from_height, to_height] = [source, target].map(|rig| match both_stand {
        true => rig.height(rig.hips),
        false => height_over_feet(rig, [source, target]),
    });
    let ratio = Some(to_height / from_height).filter(|ratio| ratio.is_finite() && *ratio > 0.0);
    // Between a `.vrma` and a VRM, the position itself is scaled.
    let is_absolute = source.is_declared && target.is_declared && both_stand;
    let [mut from, to] = match is_absolute && ratio.is_some() && !keys.is_empty() {
        true => [Vec3::ZERO; 2],
        false => [source, target].map(|rig| rig.globals[rig.hips].translation.into()),
    };
    if !keys.is_empty() && !stands(source) && is_lifted_to_floor(source, clip, sampler)? {
        // Nothing says how far its ankles are above its soles, so it gets the target's share.
        let standing = match ratio {
            Some(ratio) if stands(target) => target.height(target.hips) / ratio,
            _ => from_height,
        };
        from += source.up() * (standing - source.height(source.hips));
    }
    let keys = times.into_iter().map(|time| {
        let upward = (chain.iter())
            .map(|&node| (source.skeleton.keyed(node, clip.channels_of(node), time)).matrix());
        let place = upward
            .fold(Affine3A::IDENTITY, |below, above| above * below)
            .translation;
        let travel = to_target_axes * (Vec3::from(place) - from) * ratio.unwrap_or(1.0);
        let place = target.into_pelvis_parent.transform_point3(to + travel);
        (time, place.to_array())
    });
    Ok(Channel::linear(target.pelvis, Property::Translation, keys))
}

/// Whether it rests with its feet near height 0. An avatar's may be well above, on its heels.
fn stands(rig: &RestPose) -> bool {
    let legs = height_over_feet(rig, [rig; 2]);
    let feet = rig.height(rig.hips) - legs;
    feet >= -0.5 * legs && (rig.is_declared || feet <= 0.5 * legs)
}

/// How high a rig's hips rest above the lowest bone of the feet that both rigs have.
fn height_over_feet(rig: &RestPose, both: [&RestPose; 2]) -> f32 {
    let shared =
        (FEET.into_iter()).filter(|&bone| both.iter().all(|rig| rig.bones.contains_key(bone)));
    let lowest = shared
        .map(|bone| rig.height(rig.bones[bone]))
        .reduce(f32::min);
    lowest.map_or(rig.leg_length(), |foot| rig.height(rig.hips) - foot)
}

/// Whether a clip keeps a rig's lowest bone nearer to height 0 than to where its feet rest.
fn is_lifted_to_floor(rig: &RestPose, clip: &Clip, sampler: &mut Resampler) -> Result<bool> {
    sampler.count(FLOOR_SAMPLES, rig.globals.len())?;
    let mut globals = Vec::new();
    let mut lows: [f32; FLOOR_SAMPLES] = std::array::from_fn(|sample| {
        let share = sample as f64 / (FLOOR_SAMPLES - 1) as f64;
        let time = clip.start() + share * (clip.duration() - clip.start());
        rig.skeleton.pose(Some((clip, time as f32)), &mut globals);
        let heights =
            (rig.bones.values()).map(|&node| rig.up().dot(globals[node].translation.into()));
        heights.fold(f32::INFINITY, f32::min)
    });
    lows.sort_by(f32::total_cmp);
    // Neither the least, since a clip may open with its rest pose, nor the median, since it may jump.
    let low = lows[FLOOR_SAMPLES / 4];
    let feet = rig.height(rig.hips) - height_over_feet(rig, [rig; 2]);
    Ok(low.abs() < (low - feet).abs())
}

//! Writes offsets into a clip's keys. Where a joint has no offset, its keys stay as they are.

use glam::{Quat, Vec3, Vec4};

use super::rig::joints::Joints;
use super::spline::Offsets;
use crate::error::Result;
use crate::model::channel::{Channel, Interpolation, Property};
use crate::model::clip::Clip;
use crate::model::skeleton::Skeleton;

/// No key is added this near to another, in seconds.
const LEAST_KEY_GAP: f32 = 1e-3;
/// A cubic key's tangents are measured over this many seconds.
const TANGENT_SECONDS: f32 = 5e-4;

/// A key's in-tangent, value and out-tangent. Only cubic keys have tangents.
type Key = (f32, [Vec4; 3]);

/// The clip with offsets. A joint gets a key every `step` seconds while it has one.
pub fn with_offsets(
    (skeleton, clip): (&Skeleton, &Clip),
    joints: &Joints,
    offsets: &Offsets,
    step: f64,
) -> Result<Clip> {
    let start = clip.start().min(0.0);
    let steps = ((clip.duration() - start) / step).round() as usize;
    let grid = Vec::from_iter(
        (0..=steps).map(|index| (start + index as f64 * step).min(clip.duration()) as f32),
    );
    let mut channels = clip.fetch()?.to_vec();
    for (index, joint) in (joints.all.iter().enumerate()).filter(|&(index, _)| offsets.turns(index))
    {
        let is_own = |channel: &mut Channel| {
            channel.node == joint.node && channel.property == Property::Rotation
        };
        let rest = [(0.0, skeleton.rest_trs[joint.node].rotation.to_array())];
        let old = (channels.extract_if(.., is_own).last())
            .unwrap_or_else(|| Channel::linear(joint.node, Property::Rotation, rest));
        channels.push(turned(&old, &grid, |time| {
            offsets.of_joint(index, time.into())
        }));
    }
    clip.remade(clip.name(), channels)
}

fn turned(old: &Channel, grid: &[f32], offset: impl Fn(f32) -> Vec3) -> Channel {
    let is_cubic = old.interpolation == Interpolation::Cubic;
    let rotation = |time| Vec4::from(Quat::from_scaled_axis(offset(time)) * old.rotation(time));
    let key_at = |time: f32| -> Key {
        let value = rotation(time);
        let tangent = |seconds: f32| {
            let near = rotation(time + seconds);
            (near * near.dot(value).signum() - value) / ((time + seconds) - time)
        };
        (
            time,
            [tangent(-TANGENT_SECONDS), value, tangent(TANGENT_SECONDS)],
        )
    };
    let own_key = |(index, &time): (usize, &f32)| -> Key {
        let value = |place: usize| Vec4::from_slice(&old.values[4 * place..]);
        let own = [0, 1, 2].map(|part| value(if is_cubic { 3 * index + part } else { index }));
        match offset(time) {
            Vec3::ZERO => (time, own),
            _ if is_cubic => key_at(time),
            // Two keys of one time make a jump, so each is turned, and not sampled.
            offset => (
                time,
                own.map(|one| (Quat::from_scaled_axis(offset) * Quat::from_vec4(one)).into()),
            ),
        }
    };
    let mut keys = Vec::from_iter(old.times.iter().enumerate().map(own_key));
    for (index, &time) in grid.iter().enumerate() {
        let around = &grid[index.saturating_sub(1)..grid.len().min(index + 2)];
        let next = old.times.partition_point(|&own| own < time - LEAST_KEY_GAP);
        let has_key = old
            .times
            .get(next)
            .is_some_and(|&own| own < time + LEAST_KEY_GAP);
        if !has_key && around.iter().any(|&time| offset(time) != Vec3::ZERO) {
            keys.push(key_at(time));
        }
    }
    keys.sort_by(|one, other| one.0.total_cmp(&other.0));
    let parts = if is_cubic { 0..3 } else { 1..2 };
    let values = keys.iter().flat_map(|(_, key)| &key[parts.clone()]);
    Channel {
        times: keys.iter().map(|&(time, _)| time).collect(),
        values: values.flat_map(Vec4::to_array).collect(),
        // Exporters write a still joint as steps.
        interpolation: match old.interpolation {
            Interpolation::Step if !old.varies() => Interpolation::Linear,
            same => same,
        },
        ..old.clone()
    }
}

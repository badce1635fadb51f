//! A node's translation, rotation and scale during a take, from its Euler angles, pivots and offsets.
//!
//! This follows `ufbxi_get_transform`, which gave the node its rest, with its change of axes and units.

use glam::{DQuat, DVec3};
use ufbx::{MirrorAxis, RotationOrder};

use super::convert::{from_euler, precise_rotation, precise_vector};
use super::layers::{Blend, BlendedProperty, LayerStack};
use super::sampling::{Keyable, TakeClock};
use crate::error::Result;

/// How far keys may stray from the curves: in metres, in radians and as a factor.
const TRANSLATION_TOLERANCE: f64 = 5e-4;
const ROTATION_TOLERANCE: f64 = 2e-3;
const SCALE_TOLERANCE: f64 = 2e-3;
/// Radians within which a frame is the pose that the node was saved in.
const SAME_POSE: f64 = 5e-4;
/// The frames that are searched for that pose.
const MOST_FRAMES: usize = 10_000;

pub(super) struct NodeMotion<'a> {
    node: &'a ufbx::Node,
    translation: BlendedProperty<'a>,
    rotation: BlendedProperty<'a>,
    scale: BlendedProperty<'a>,
    pre_rotation: BlendedProperty<'a>,
    post_rotation: BlendedProperty<'a>,
    /// The rotation's pivot and offset, and then the scale's.
    pivots: [BlendedProperty<'a>; 4],
}

impl<'a> NodeMotion<'a> {
    pub fn new(node: &'a ufbx::Node, layers: &LayerStack<'a>) -> Self {
        let track = |name, blend| layers.track(&node.element, name, 0.0, blend);
        let pivots = [
            "RotationPivot",
            "RotationOffset",
            "ScalingPivot",
            "ScalingOffset",
        ];
        Self {
            node,
            translation: track("Lcl Translation", Blend::Numbers),
            rotation: track("Lcl Rotation", Blend::Angles(node.rotation_order)),
            scale: layers.track(&node.element, "Lcl Scaling", 1.0, Blend::Scales),
            pre_rotation: track("PreRotation", Blend::Angles(RotationOrder::Xyz)),
            post_rotation: track("PostRotation", Blend::Angles(RotationOrder::Xyz)),
            pivots: pivots.map(|name| track(name, Blend::Numbers)),
        }
    }

    /// Maya has blended layers in XYZ for nodes of any order, where the format means the node's own,
    /// and a file does not say which. So this takes the order in which some frame is the pose that the
    /// node was saved in. It returns false if the order matters and none does: then it takes `guess`.
    pub fn settle_blend_order(&mut self, clock: TakeClock, guess: RotationOrder) -> Result<bool> {
        let orders = [self.node.rotation_order, RotationOrder::Xyz];
        if orders[0] == orders[1] || !self.rotation.blends_whole_rotations() {
            return Ok(true);
        }
        let tracks = orders.map(|order| {
            let mut track = self.rotation.clone();
            track.blend = Blend::Angles(order);
            track
        });
        let TakeClock {
            span, frame_rate, ..
        } = clock;
        let frames = ((span.end - span.begin) * frame_rate).round() as usize;
        let saved = from_euler(self.rotation.rest, orders[0]);
        let mut is_settled = true;
        for frame in 0..=frames.min(MOST_FRAMES) {
            clock.pay(&tracks.each_ref(), 1)?;
            let time = span.begin + frame as f64 / frame_rate;
            let turns = (tracks.each_ref()).map(|track| from_euler(track.at(time), orders[0]));
            if turns[0].gap(turns[1]) > ROTATION_TOLERANCE {
                is_settled = false;
                if let Some(order) = turns.iter().position(|turn| turn.gap(saved) < SAME_POSE) {
                    self.rotation.blend = Blend::Angles(orders[order]);
                    return Ok(true);
                }
            }
        }
        self.rotation.blend = Blend::Angles(guess);
        Ok(is_settled)
    }

    pub fn translations(&self, clock: TakeClock) -> Result<Vec<(f32, DVec3)>> {
        let is_used =
            |pivot: &BlendedProperty| pivot.rest != DVec3::ZERO || pivot.layer_count() > 0;
        let has_pivots = self.pivots.iter().any(is_used);
        let mut tracks = vec![&self.translation];
        if has_pivots {
            tracks.extend(self.turning_tracks());
            tracks.extend(self.pivots.iter().chain([&self.scale]));
        }
        clock.keys(&tracks, TRANSLATION_TOLERANCE, |time| {
            let own = self.translation.at(time);
            self.converted(match has_pivots {
                true => own + self.swing_about_pivots(time),
                false => own,
            })
        })
    }

    pub fn rotations(&self, clock: TakeClock) -> Result<Vec<(f32, DQuat)>> {
        let node = self.node;
        let [before, after] =
            [node.adjust_pre_rotation, node.adjust_post_rotation].map(precise_rotation);
        clock.keys(&self.turning_tracks(), ROTATION_TOLERANCE, |time| {
            let turn = before * self.turn(time) * after;
            let axis = turn.xyz() * self.mirror() * self.mirror().element_product();
            DQuat::from_vec4(axis.extend(turn.w))
        })
    }

    pub fn scales(&self, clock: TakeClock) -> Result<Vec<(f32, DVec3)>> {
        let unit = self.node.adjust_pre_scale * self.node.adjust_post_scale;
        clock.keys(&[&self.scale], SCALE_TOLERANCE * unit.abs(), |time| {
            self.scale.at(time) * unit
        })
    }

    fn turning_tracks(&self) -> [&BlendedProperty<'a>; 3] {
        [&self.pre_rotation, &self.rotation, &self.post_rotation]
    }

    fn turn(&self, time: f64) -> DQuat {
        let turn = |track: &BlendedProperty, order| from_euler(track.at(time), order);
        if !self.node.use_rotation_space {
            return turn(&self.rotation, RotationOrder::Xyz);
        }
        turn(&self.pre_rotation, RotationOrder::Xyz)
            * turn(&self.rotation, self.node.rotation_order)
            * turn(&self.post_rotation, RotationOrder::Xyz).conjugate()
    }

    /// Where the node's origin goes by being scaled and turned about other points.
    fn swing_about_pivots(&self, time: f64) -> DVec3 {
        let [pivot, offset, scale_pivot, scale_offset] =
            self.pivots.each_ref().map(|track| track.at(time));
        let scaled = scale_pivot - self.scale.at(time) * scale_pivot + scale_offset;
        self.turn(time) * (scaled - pivot) + pivot + offset
    }

    /// A translation, from the file's axes and units to ours.
    fn converted(&self, translation: DVec3) -> DVec3 {
        let node = self.node;
        let shifted = translation + precise_vector(node.adjust_pre_translation);
        let unit = node.adjust_pre_scale * node.adjust_translation_scale;
        precise_rotation(node.adjust_pre_rotation) * shifted * unit * self.mirror()
    }

    fn mirror(&self) -> DVec3 {
        let axis = match self.node.adjust_mirror_axis {
            MirrorAxis::None => DVec3::ZERO,
            MirrorAxis::X => DVec3::X,
            MirrorAxis::Y => DVec3::Y,
            MirrorAxis::Z => DVec3::Z,
        };
        DVec3::ONE - 2.0 * axis
    }
}

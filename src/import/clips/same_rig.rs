//! Plays a clip on the rig that it was made for.
//!
//! The keys stay as they are, unless the two files hold that rig in different ways: one in
//! centimetres under a scaled node, say, or with Z up under a turned one.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::file::ClipFile;
use crate::model::channel::{Channel, Property};
use crate::model::clip::Clip;
use crate::model::matrix::mean_scale;
use crate::model::skeleton::Skeleton;
use crate::model::source::Trs;

/// Two offsets of a bone agree to this share of their length.
const SLACK: f32 = 0.01;
/// An offset that is this much shorter than the longest is only rounding.
const NEGLIGIBLE: f32 = 1e-3;

pub(super) struct SameRig<'a> {
    /// The source and the target.
    skeletons: [&'a Skeleton; 2],
    /// The transform of each of their nodes in model space, at rest.
    globals: [Vec<Affine3A>; 2],
    namesakes: Vec<Option<usize>>,
    /// For each node of the source, whether its keys or those above it move the target.
    is_driven: Vec<bool>,
    is_in_other_units: bool,
    /// The share of the compared bones that lie alike in both.
    pub agreement: f32,
}

impl<'a> SameRig<'a> {
    /// `compared` are nodes of the source. Their offsets from their parents identify a rig, in any pose.
    pub fn new(
        file: &'a ClipFile,
        target: &'a Skeleton,
        namesakes: &[Option<usize>],
        compared: &[usize],
    ) -> Self {
        let skeletons = [&file.skeleton, target];
        let keyed = file
            .keyed_nodes()
            .into_iter()
            .filter(|&node| namesakes[node].is_some());
        let is_driven = file.skeleton.branches(&Vec::from_iter(keyed));
        let mut rig = Self {
            skeletons,
            globals: skeletons.map(Skeleton::rest_globals),
            namesakes: namesakes.to_vec(),
            is_driven,
            is_in_other_units: false,
            agreement: 1.0,
        };
        let pairs = compared
            .iter()
            .filter_map(|&node| Some([node, namesakes[node]?]));
        let pairs: Vec<_> = pairs.collect();
        let [as_they_are, converted] = [false, true].map(|is_converted| {
            rig.is_in_other_units = is_converted;
            rig.share_of_agreeing(&pairs)
        });
        rig.is_in_other_units = converted > as_they_are;
        rig.agreement = converted.max(as_they_are);
        rig
    }

    /// The clip's channels of translation, rotation and scale, on the target's nodes.
    pub fn channels(&self, clip: &Clip) -> Vec<Channel> {
        let transforms = clip
            .channels()
            .iter()
            .filter(|channel| channel.property.is_transform());
        let convert = |channel: &Channel| {
            let pair = [channel.node, self.namesakes[channel.node]?];
            let (turn, unit) = (self.parent_turn(pair), self.unit(pair));
            let values = match channel.property {
                _ if turn == Quat::IDENTITY && !self.is_in_other_units => channel.values.clone(),
                Property::Translation => {
                    map(channel, |offset| (turn * Vec3::from(offset) * unit).into())
                }
                Property::Rotation => map(channel, |rotation| {
                    (turn * Quat::from_array(rotation)).into()
                }),
                _ => map(channel, |scale| {
                    (Vec3::from(scale) * self.own_unit(pair)).into()
                }),
            };
            Some(Channel {
                node: pair[1],
                values,
                ..channel.clone()
            })
        };
        transforms.filter_map(convert).collect()
    }

    fn share_of_agreeing(&self, pairs: &[[usize; 2]]) -> f32 {
        let offsets = pairs.iter().map(|&pair| {
            let [source, target] = self.rests(pair).map(|rest| rest.translation);
            [source * self.unit(pair), target]
        });
        let longest = offsets
            .clone()
            .map(|[source, _]| source.length())
            .fold(0.0, f32::max);
        let telling = offsets.filter(|[source, _]| source.length() > NEGLIGIBLE * longest);
        let agreeing = telling
            .clone()
            .filter(|[source, target]| source.distance(*target) <= SLACK * source.length());
        match telling.count() {
            0 => 1.0,
            all => agreeing.count() as f32 / all as f32,
        }
    }

    fn rests(&self, pair: [usize; 2]) -> [Trs; 2] {
        [0, 1].map(|side| self.skeletons[side].rest_trs[pair[side]])
    }

    fn parent_globals(&self, pair: [usize; 2]) -> [Affine3A; 2] {
        [0, 1].map(|side| {
            self.skeletons[side].parents[pair[side]]
                .map_or(Affine3A::IDENTITY, |parent| self.globals[side][parent])
        })
    }

    /// What a length of one in the source's keys is in the target's.
    fn unit(&self, pair: [usize; 2]) -> f32 {
        let [source, target] = self.parent_globals(pair).map(mean_scale);
        self.conversion(source / target)
    }

    /// The same for a scale. It is not one on the node that converts the units.
    fn own_unit(&self, pair: [usize; 2]) -> f32 {
        let [source, target] = self.rests(pair).map(|rest| rest.scale.length());
        self.conversion(target / source)
    }

    fn conversion(&self, ratio: f32) -> f32 {
        let is_needed = self.is_in_other_units && ratio.is_normal();
        if is_needed { ratio } else { 1.0 }
    }

    /// For a topmost keyed node: from the axes of the source's parent to those of the target's,
    /// if that brings the two rest poses nearer.
    fn parent_turn(&self, pair: [usize; 2]) -> Quat {
        if self.skeletons[0].parents[pair[0]].is_some_and(|parent| self.is_driven[parent]) {
            return Quat::IDENTITY;
        }
        let [from, to] = self
            .parent_globals(pair)
            .map(|global| global.to_scale_rotation_translation().1);
        let turn = to.inverse() * from;
        let [source, target] = self.rests(pair).map(|rest| rest.rotation);
        match (turn * source).dot(target).abs() > source.dot(target).abs() + SLACK {
            true => turn,
            false => Quat::IDENTITY,
        }
    }
}

/// The conversions are linear, so they hold for the tangents of cubic keys too.
fn map<const N: usize>(channel: &Channel, convert: impl Fn([f32; N]) -> [f32; N]) -> Arc<[f32]> {
    channel
        .values
        .as_chunks()
        .0
        .iter()
        .flat_map(|&value| convert(value))
        .collect()
}

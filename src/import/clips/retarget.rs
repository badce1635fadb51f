//! Retargeting: moves one humanoid as a clip moves another, by copying rotations in model space.
//!
//! A node's *turn* is its rotation in model space, away from its rest. It does not depend on the
//! bone's own axes, so a bone of the target takes the turn of its counterpart. A key is relative to
//! the bone above, so it needs only the source's nodes between the two: usually one, and more where
//! the target lacks a bone. The hips also get `root_motion`, and detached bones follow `constraints`.

use std::collections::BTreeMap;

use glam::Quat;

use super::ground::grounded;
use super::hierarchy::below_common_ancestor;
use super::resampling::Resampler;
use super::rest_pose::RestPose;
use super::root_motion::root_motion;
use super::translations::TranslationBaker;
use crate::error::Result;
use crate::model::channel::{Channel, Property};
use crate::model::clip::Clip;

pub(super) struct Retargeting<'a> {
    pub source: RestPose<'a>,
    pub target: RestPose<'a>,
    /// The source's node for each of the target's that has one.
    pub drivers: BTreeMap<usize, usize>,
    /// From the source's model space to the target's.
    to_target_axes: Quat,
    /// How far a bone may have to walk up the two skeletons.
    depth: usize,
}

impl<'a> Retargeting<'a> {
    pub fn new(source: RestPose<'a>, target: RestPose<'a>) -> Self {
        let mut drivers = BTreeMap::from_iter(target.shared_bones(&source));
        drivers.insert(target.pelvis, source.hips);
        // Without a counterpart, a constrained node turns with the bone that it belongs to.
        for constraint in &target.constraints {
            let mut above = target.lineage(constraint.target);
            if let Some(driver) = above.find_map(|node| drivers.get(&node).copied()) {
                drivers.entry(constraint.node).or_insert(driver);
            }
        }
        Self {
            depth: [&source, &target]
                .map(|rig| rig.skeleton.depths().into_iter().max().unwrap_or(0) as usize)
                .iter()
                .sum(),
            drivers,
            to_target_axes: target.facing * source.facing.inverse(),
            source,
            target,
        }
    }

    /// The target's channels, or none if the clip moves no bone that it follows. With `is_grounded`,
    /// the hips go where they keep a foot on the ground.
    pub fn channels(
        &self,
        clip: &Clip,
        is_grounded: bool,
        sampler: &mut Resampler,
    ) -> Result<Vec<Channel>> {
        sampler.count(self.drivers.len(), self.depth)?;
        let moves = |&driver: &usize| self.source.lineage(driver).any(|node| clip.moves(node));
        if !self.drivers.values().any(moves) {
            return Ok(Vec::new());
        }
        let rigs = [&self.source, &self.target];
        let mut channels = vec![root_motion(rigs, self.to_target_axes, clip, sampler)?];
        for &node in self.drivers.keys() {
            channels.push(self.rotation(node, clip, sampler)?);
        }
        let baker = TranslationBaker::new(&self.target);
        let mut clip = baker.centred_on_hips(clip.remade(clip.name(), channels)?, sampler)?;
        if is_grounded {
            clip = grounded(&baker.constrained(clip, sampler)?, &self.target)?;
        }
        Ok(baker.constrained(clip, sampler)?.channels().to_vec())
    }

    fn rotation(&self, node: usize, clip: &Clip, sampler: &mut Resampler) -> Result<Channel> {
        let Self { source, target, .. } = self;
        let mut above = target.lineage(node).skip(1);
        let anchor = above.find(|node| self.drivers.contains_key(node));
        // The source's nodes from each of the two bones upward.
        let paths = [Some(node), anchor].map(|bone| {
            bone.map_or(Vec::new(), |bone| {
                source.lineage(self.drivers[&bone]).collect()
            })
        });
        let [own, anchors] = below_common_ancestor(paths);
        let keys = own
            .iter()
            .chain(&anchors)
            .flat_map(|&node| clip.channels_of(node));
        let keys: Vec<_> = keys
            .filter(|channel| channel.property == Property::Rotation)
            .collect();
        let times = sampler.times(&keys, own.len() + anchors.len())?;

        let turn = |nodes: &[usize], time| {
            nodes.iter().fold(Quat::IDENTITY, |below, &node| {
                let keyed = source.skeleton.keyed(node, clip.channels_of(node), time);
                let turned = source.parent_rotation(node) * keyed.rotation;
                turned * source.rotations[node].inverse() * below
            })
        };
        let before = target.parent_rotation(node).inverse()
            * anchor
                .map_or(self.to_target_axes.inverse(), |anchor| {
                    self.alignment(anchor)
                })
                .inverse();
        let after = self.alignment(node) * target.rotations[node];
        let keys = times.into_iter().map(|time| {
            let rotation = before * turn(&anchors, time).inverse() * turn(&own, time) * after;
            (time, rotation.normalize().to_array())
        });
        Ok(Channel::linear(node, Property::Rotation, keys))
    }

    /// Takes a bone of the target at rest to where its counterpart rests, by way of their T-poses.
    fn alignment(&self, node: usize) -> Quat {
        let from_t_pose = self.source.to_t_pose[self.drivers[&node]].inverse();
        from_t_pose * self.to_target_axes.inverse() * self.target.to_t_pose[node]
    }
}

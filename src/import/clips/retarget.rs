//! Moves one humanoid as a clip moves another.
//!
//! A node's *turn* is its rotation in model space, away from its rest. It does not depend on the
//! bone's own axes, so a bone of the target takes the turn of its counterpart. A key is relative to
//! the bone above, so it needs only the source's nodes between the two: usually one, and more where
//! the target lacks a bone. The hips also `travel`, and bones that hang elsewhere keep their `seats`.

use std::collections::BTreeMap;

use glam::Quat;

use super::ground::grounded;
use super::seating::Seating;
use super::stance::Stance;
use super::times::Sampler;
use super::travel::hips_travel;
use crate::error::Result;
use crate::model::clip::{Channel, Clip, Property};
use crate::model::constraint::lineage;

pub(super) struct Retargeting<'a> {
    pub source: Stance<'a>,
    pub target: Stance<'a>,
    /// The source's node for each of the target's that has one.
    pub drivers: BTreeMap<usize, usize>,
    /// From the source's model space to the target's.
    refacing: Quat,
    /// How far a bone may have to walk up the two skeletons.
    depth: usize,
}

impl<'a> Retargeting<'a> {
    pub fn new(source: Stance<'a>, target: Stance<'a>) -> Self {
        let shared = target
            .bones
            .iter()
            .filter_map(|(bone, &node)| Some((node, *source.bones.get(bone)?)));
        let mut drivers = BTreeMap::from_iter(shared);
        drivers.insert(target.pelvis, source.hips);
        // Without a counterpart, a node on a seat turns with the bone that it belongs to.
        for seat in &target.seats {
            let mut above = lineage(&target.skeleton.parents, seat.on);
            if let Some(driver) = above.find_map(|node| drivers.get(&node).copied()) {
                drivers.entry(seat.node).or_insert(driver);
            }
        }
        Self {
            depth: [&source, &target]
                .map(|rig| rig.skeleton.depths().into_iter().max().unwrap_or(0) as usize)
                .iter()
                .sum(),
            drivers,
            refacing: target.facing * source.facing.inverse(),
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
        sampler: &mut Sampler,
    ) -> Result<Vec<Channel>> {
        sampler.count(self.drivers.len(), self.depth)?;
        let mut above = self
            .drivers
            .values()
            .flat_map(|&node| lineage(&self.source.skeleton.parents, node));
        if !above.any(|node| {
            clip.channels_of(node)
                .iter()
                .any(|channel| channel.property.is_transform())
        }) {
            return Ok(Vec::new());
        }
        let rigs = [&self.source, &self.target];
        let mut channels = vec![hips_travel(rigs, self.refacing, clip, sampler)?];
        for &node in self.drivers.keys() {
            channels.push(self.rotation(node, clip, sampler)?);
        }
        let seating = Seating::new(&self.target);
        let mut clip = seating.centred_on_hips(clip.remade(clip.name(), channels)?, sampler)?;
        if is_grounded {
            clip = grounded(&seating.seated(clip, sampler)?, &self.target)?;
        }
        Ok(seating.seated(clip, sampler)?.channels().to_vec())
    }

    fn rotation(&self, node: usize, clip: &Clip, sampler: &mut Sampler) -> Result<Channel> {
        let Self { source, target, .. } = self;
        let mut above = lineage(&target.skeleton.parents, node).skip(1);
        let anchor = above.find(|node| self.drivers.contains_key(node));
        // The source's nodes from each of the two bones upward, as far as they differ.
        let [mut own, mut anchors] = [Some(node), anchor].map(|bone| {
            Vec::from_iter(
                bone.into_iter()
                    .flat_map(|bone| lineage(&source.skeleton.parents, self.drivers[&bone])),
            )
        });
        while own.last().is_some() && own.last() == anchors.last() {
            own.pop();
            anchors.pop();
        }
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
                let keyed = source
                    .skeleton
                    .keyed(node, clip.channels_of(node), time)
                    .rotation;
                source.turn_above(node) * keyed * source.turns[node].inverse() * below
            })
        };
        let before = target.turn_above(node).inverse()
            * anchor
                .map_or(self.refacing.inverse(), |anchor| self.alignment(anchor))
                .inverse();
        let after = self.alignment(node) * target.turns[node];
        let key = |&time: &f32| {
            (before * turn(&anchors, time).inverse() * turn(&own, time) * after)
                .normalize()
                .to_array()
        };
        Ok(Channel::linear(
            node,
            Property::Rotation,
            &times[..],
            times.iter().flat_map(key),
        ))
    }

    /// Takes a bone of the target at rest to where its counterpart rests, by way of their T-poses.
    fn alignment(&self, node: usize) -> Quat {
        let from_t_pose = self.source.to_t_pose[self.drivers[&node]].inverse();
        from_t_pose * self.refacing.inverse() * self.target.to_t_pose[node]
    }
}

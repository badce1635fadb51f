//! Carries over what a clip does besides moving nodes: morph weights, expressions and visibility.

use std::collections::{BTreeMap, HashMap};

use super::file::ClipFile;
use super::names::plain;
use super::resampling::Resampler;
use crate::error::Result;
use crate::import::message::quoted;
use crate::import::warnings::Warnings;
use crate::model::Body;
use crate::model::channel::{Channel, Property};
use crate::model::clip::Clip;

pub(super) struct MorphMapping<'a> {
    file: &'a ClipFile,
    body: &'a Body,
    namesakes: &'a [Option<usize>],
    /// How many morph targets each of the model's nodes has, if it has any.
    counts: HashMap<usize, usize>,
    /// The model's morph targets, by node and name.
    named: HashMap<(usize, &'a str), usize>,
}

impl<'a> MorphMapping<'a> {
    pub fn new(file: &'a ClipFile, body: &'a Body, namesakes: &'a [Option<usize>]) -> Self {
        let counts = body
            .surface
            .meshes
            .iter()
            .map(|mesh| (mesh.node, mesh.morph_targets.len()));
        let named = body.rig.morph_names.iter().flat_map(|(&node, names)| {
            names
                .iter()
                .enumerate()
                .map(move |(target, name)| ((node, plain(name)), target))
        });
        Self {
            file,
            body,
            namesakes,
            counts: counts.collect(),
            named: named.collect(),
        }
    }

    pub fn channels(
        &self,
        clip: &Clip,
        sampler: &mut Resampler,
        warnings: &Warnings,
    ) -> Result<Vec<Channel>> {
        let mut channels = self.expressions(clip, sampler)?;
        for channel in clip
            .channels()
            .iter()
            .filter(|channel| !channel.property.is_transform())
        {
            let Some(node) = self.namesakes[channel.node] else {
                continue;
            };
            match self.property_on(node, channel) {
                Some(property) => channels.push(Channel {
                    node,
                    property,
                    ..channel.clone()
                }),
                None => warnings.add_about(
                    quoted(&self.body.skeleton.names[node]),
                    "left out the keys of morph targets that this mesh lacks",
                ),
            }
        }
        Ok(channels)
    }

    /// Morph targets are matched by name where both files name them, and otherwise by their order.
    fn property_on(&self, node: usize, channel: &Channel) -> Option<Property> {
        let count = self.counts.get(&node).copied().unwrap_or(0);
        match channel.property {
            Property::MorphWeights => (channel.width() == count).then_some(channel.property),
            Property::MorphWeight(target) => {
                let target = match self.file.rig.morph_names.get(&channel.node) {
                    Some(names) if self.body.rig.morph_names.contains_key(&node) => {
                        *self.named.get(&(node, plain(names.get(target)?)))?
                    }
                    Some(names) if names.len() != count => return None,
                    _ => target,
                };
                (target < count).then_some(Property::MorphWeight(target))
            }
            other => Some(other),
        }
    }

    /// Each morph target gets the sum of what the expressions give it.
    fn expressions(&self, clip: &Clip, sampler: &mut Resampler) -> Result<Vec<Channel>> {
        sampler.count(1, self.file.rig.expression_nodes.len())?;
        let mut drivers = BTreeMap::<_, Vec<_>>::new();
        for (name, &source) in &self.file.rig.expression_nodes {
            let mut keys = clip.channels_of(source).iter();
            let keys = keys.find(|channel| channel.property == Property::Translation);
            let Some((keys, expression)) = keys.zip(self.body.rig.expressions.get(name)) else {
                continue;
            };
            for &(node, target, weight) in &expression.binds {
                if self.counts.get(&node).is_some_and(|&count| target < count) {
                    drivers.entry((node, target)).or_default().push((
                        keys,
                        weight,
                        expression.is_binary,
                    ));
                }
            }
        }
        let mut channels = Vec::new();
        for ((node, target), drivers) in drivers {
            let keys = Vec::from_iter(drivers.iter().map(|&(keys, ..)| keys));
            let times = sampler.frames(&keys, keys.len())?;
            let share = |&(keys, weight, is_binary): &(&Channel, f32, bool), time| {
                let level = keys.vector(time).x;
                match is_binary {
                    true => weight * f32::from(level > 0.5),
                    false => weight * level.clamp(0.0, 1.0),
                }
            };
            let sum_at = |time| drivers.iter().map(|driver| share(driver, time)).sum();
            let sums = times.into_iter().map(|time| (time, [sum_at(time)]));
            channels.push(Channel::linear(node, Property::MorphWeight(target), sums));
        }
        Ok(channels)
    }
}

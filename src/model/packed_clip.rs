//! A clip's keys, laid out for sampling a whole pose.
//!
//! Exporters key every property of every node, mostly at the same times, and many never change. Sampled channel by
//! channel, a pose costs a search and a cache miss for each. Here the channels that share their times make one table
//! with a row for each key, so a pose takes one search and two neighbouring rows. The constant channels make a single row.

use std::hint::black_box;
use std::sync::Arc;

use glam::{Quat, Vec4};
use rustc_hash::FxHashMap;

use super::channel::{Channel, Interpolation, KeyInterval, Property};
use super::matrix::slerp_rotations;
use super::source::Trs;

/// The tables copy their keys. Past this many, a long clip's channels are sampled where they are.
const MOST_COPIED_KEYS: usize = 1 << 16;
const VALUES_PER_CACHE_LINE: usize = 64 / size_of::<Vec4>();

/// It holds nothing of a skeleton, since models may share a clip.
pub(super) struct PackedClip {
    /// The nodes whose transforms have keys.
    pub nodes: Vec<u32>,
    tables: Vec<KeyTable>,
    /// The transforms' channels that are in no table.
    others: Vec<Channel>,
    pub visibility: Vec<Channel>,
    /// Sorted by node.
    pub morph_weights: Vec<Channel>,
}

/// Linear keys of several channels, at the same times.
struct KeyTable {
    times: Arc<[f32]>,
    columns: Vec<Column>,
    /// Row by row. Rotations are of unit length.
    values: Vec<Vec4>,
}

/// A property of this node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Column {
    Translation(u32),
    Rotation(u32),
    Scale(u32),
}

impl Column {
    fn of(channel: &Channel) -> Self {
        let node = channel.node as u32;
        match channel.property {
            Property::Translation => Self::Translation(node),
            Property::Rotation => Self::Rotation(node),
            _ => Self::Scale(node),
        }
    }
}

impl PackedClip {
    /// The channels are sorted by node.
    pub(super) fn new(channels: &[Channel]) -> Self {
        let (varying, constant): (Vec<_>, Vec<_>) =
            transform_channels(channels).partition(|channel| channel.varies());
        let (mut groups, mut others) = (FxHashMap::<&[u32], Vec<_>>::default(), Vec::new());
        let mut room = MOST_COPIED_KEYS;
        for channel in varying {
            if channel.interpolation == Interpolation::Linear && channel.times.len() <= room {
                room -= channel.times.len();
                let times = bytemuck::cast_slice(&channel.times);
                groups.entry(times).or_default().push(channel);
            } else {
                others.push(channel.clone());
            }
        }
        let tables = (groups.into_values()).map(|group| (group[0].times.clone(), group));
        let tables = tables.chain([(Arc::from([0.0]), constant)]);

        let mut nodes = Vec::from_iter(transform_channels(channels).map(|one| one.node as u32));
        nodes.dedup();
        let those = |is_wanted: fn(Property) -> bool| {
            let wanted = channels.iter().filter(|one| is_wanted(one.property));
            wanted.cloned().collect()
        };
        Self {
            nodes,
            tables: Vec::from_iter(tables.map(|(times, group)| KeyTable::new(times, group))),
            others,
            visibility: those(|property| property == Property::Visibility),
            morph_weights: those(|property| {
                matches!(property, Property::MorphWeights | Property::MorphWeight(_))
            }),
        }
    }

    /// Overwrites what has keys in each node's transform relative to its parent.
    pub(super) fn sample(&self, time: f32, locals: &mut [Trs]) {
        for table in &self.tables {
            table.sample(time, locals);
        }
        for channel in &self.others {
            channel.sample_transform(time, &mut locals[channel.node]);
        }
    }
}

/// At most one for each property of each node: of two, the later wins.
fn transform_channels(channels: &[Channel]) -> impl Iterator<Item = &Channel> {
    let of_nodes = channels.chunk_by(|one, next| one.node == next.node);
    of_nodes.flat_map(|own| {
        let properties = [Property::Translation, Property::Rotation, Property::Scale];
        (properties.into_iter())
            .filter_map(|property| own.iter().rfind(|one| one.property == property))
    })
}

impl KeyTable {
    /// Each channel has a key at each of the times, or is constant.
    fn new(times: Arc<[f32]>, mut channels: Vec<&Channel>) -> Self {
        // Long runs of one property keep the branches of `sample` predictable.
        channels.sort_by_key(|one| Column::of(one));
        let mut values = Vec::with_capacity(times.len() * channels.len());
        for key in 0..times.len() {
            values.extend(channels.iter().map(|channel| channel.transform_key(key)));
        }
        Self {
            columns: Vec::from_iter(channels.iter().map(|one| Column::of(one))),
            times,
            values,
        }
    }

    fn sample(&self, time: f32, locals: &mut [Trs]) {
        let KeyInterval {
            before,
            after,
            share,
        } = KeyInterval::at(&self.times, time);
        let row = |key: usize| &self.values[key * self.columns.len()..][..self.columns.len()];
        // In a crowd the rows are seldom in the cache. Reading a number from each line has all fetched at once.
        let lines = [before, after].map(|key| row(key).iter().step_by(VALUES_PER_CACHE_LINE));
        black_box(lines.map(|line| line.fold(0, |bits, value| bits | value.x.to_bits())));
        let ends = row(before).iter().zip(row(after));
        for (&column, (&from, &to)) in self.columns.iter().zip(ends) {
            let on_line = || (from * (1.0 - share) + to * share).truncate();
            match column {
                Column::Translation(node) => locals[node as usize].translation = on_line(),
                Column::Scale(node) => locals[node as usize].scale = on_line(),
                Column::Rotation(node) => {
                    let (from, to) = (Quat::from_vec4(from), Quat::from_vec4(to));
                    locals[node as usize].rotation = if before == after {
                        from
                    } else {
                        slerp_rotations(from, to, share)
                    };
                }
            }
        }
    }
}

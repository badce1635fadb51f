//! Blend shapes. A channel is one slider, which may pass through in-between shapes on its way to
//! the full one. Each of those shapes becomes a morph target.

use std::collections::BTreeMap;

use glam::Vec3;
use ufbx::BlendChannel;

use super::convert::{index, vector};
use crate::error::Result;
use crate::import::quota::Quota;
use crate::model::source::Displacement;

/// The channels of each node's mesh, in the order of its morph targets.
pub(super) struct Shapes<'a> {
    channels: BTreeMap<usize, Vec<&'a BlendChannel>>,
    /// By a channel's element id: each node that it drives, and its first morph target there.
    uses: BTreeMap<u32, Vec<(usize, usize)>>,
}

impl<'a> Shapes<'a> {
    pub fn new(scene: &'a ufbx::Scene, quota: &Quota) -> Result<Self> {
        let (mut channels, mut uses) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        for node in &scene.nodes {
            let deformers = node.mesh.iter().flat_map(|mesh| &mesh.blend_deformers);
            let mut first_target = 0;
            for channel in deformers.flat_map(|deformer| &deformer.channels) {
                let size = size_of::<String>() + channel.element.name.len();
                quota.spend(channel.keyframes.len() + 1, size)?;
                channels.entry(index(node)).or_default().push(channel);
                (uses.entry(channel.element.element_id).or_default())
                    .push((index(node), first_target));
                first_target += channel.keyframes.len();
            }
        }
        Ok(Self { channels, uses })
    }

    /// The name of each morph target of each node.
    pub fn names(&self) -> BTreeMap<usize, Vec<String>> {
        let of_channel = |channel: &&'a BlendChannel| {
            let name = &channel.element.name;
            (0..channel.keyframes.len()).map(move |shape| format!("{name} {shape}"))
        };
        (self.channels.iter())
            .map(|(&node, channels)| (node, channels.iter().flat_map(of_channel).collect()))
            .collect()
    }

    pub fn uses_of(&self, channel: &BlendChannel) -> &[(usize, usize)] {
        self.uses
            .get(&channel.element.element_id)
            .map_or(&[], Vec::as_slice)
    }

    fn keyframes(&self, node: usize) -> impl Iterator<Item = &'a ufbx::BlendKeyframe> {
        (self.channels.get(&node).into_iter().flatten()).flat_map(|channel| &channel.keyframes)
    }

    pub fn default_weights(&self, node: usize) -> Vec<f32> {
        self.keyframes(node)
            .map(|key| key.effective_weight as f32)
            .collect()
    }

    /// How the targets move each of the file's own vertices, sorted by vertex.
    pub fn displacements(&self, node: usize, quota: &Quota) -> Result<Vec<Displacement>> {
        let mut all = Vec::new();
        for (target, key) in (0..).zip(self.keyframes(node)) {
            let shape = &*key.shape;
            quota.spend(shape.offset_vertices.len(), size_of::<Displacement>())?;
            let offsets = shape.offset_vertices.iter().zip(&shape.position_offsets);
            for (row, (&vertex, &offset)) in offsets.enumerate() {
                let share = shape
                    .offset_weights
                    .get(row)
                    .map_or(1.0, |&share| share as f32);
                let normal = shape
                    .normal_offsets
                    .get(row)
                    .copied()
                    .map_or(Vec3::ZERO, vector);
                let (position, normal) = (share * vector(offset), share * normal);
                if position != Vec3::ZERO {
                    all.push(Displacement {
                        vertex,
                        target,
                        position,
                        normal,
                    });
                }
            }
        }
        all.sort_by_key(|moved| moved.vertex);
        Ok(all)
    }
}

/// Where along a channel's slider each of its shapes is fully on. At zero, none is.
pub(super) struct Slider {
    /// Sorted, each with its shape's index in the channel.
    stops: Vec<(f32, Option<usize>)>,
}

impl Slider {
    pub fn new(channel: &BlendChannel) -> Self {
        let shapes = channel.keyframes.iter().enumerate();
        let stops = shapes.map(|(shape, key)| (key.target_weight as f32, Some(shape)));
        let mut stops: Vec<_> = [(0.0, None)].into_iter().chain(stops).collect();
        stops.sort_by(|one, other| one.0.total_cmp(&other.0));
        Self { stops }
    }

    /// A shape's weight at a position. Past the outermost stops, the last blend goes on.
    pub fn weight(&self, shape: usize, position: f32) -> f32 {
        let passed = self.stops.partition_point(|stop| stop.0 <= position);
        let upper = passed.max(1).min(self.stops.len() - 1);
        let [(low, below), (high, above)] =
            [upper.saturating_sub(1), upper].map(|stop| self.stops[stop]);
        let share = (position - low) / (high - low);
        match Some(shape) {
            _ if high == low => 0.0,
            shape if shape == above => share,
            shape if shape == below => 1.0 - share,
            _ => 0.0,
        }
    }

    /// Adds a key wherever the slider passes a stop, so that every weight is linear between keys.
    pub fn split_at_stops(&self, keys: &[(f32, f32)], quota: &Quota) -> Result<Vec<(f32, f32)>> {
        let mut split = Vec::from_iter(keys.first().copied());
        for &[(start, from), (end, to)] in keys.array_windows() {
            quota.spend(self.stops.len(), size_of::<(f32, f32)>())?;
            let first = split.len();
            for &(stop, _) in &self.stops {
                let share = (stop - from) / (to - from);
                if share > 0.0 && share < 1.0 {
                    split.push(((start + share * (end - start)).min(end), stop));
                }
            }
            if to < from {
                split[first..].reverse();
            }
            split.push((end, to));
        }
        Ok(split)
    }
}

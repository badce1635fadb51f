//! Animation clips, and sampling them as glTF specifies.

use std::fmt;
use std::ops::{Add, Mul};
use std::panic::RefUnwindSafe;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use glam::{Quat, Vec3, Vec4};

use super::matrix::unit_rotation;
use super::source::Trs;
use crate::error::{Result, require};

/// An animation of a model's nodes, their visibility and their morph weights.
#[derive(Clone)]
pub struct Clip {
    name: Arc<str>,
    start: f32,
    duration: f32,
    /// Sorted by node. A clip that is read on demand has none until it is first played.
    channels: OnceLock<Result<Arc<[Channel]>>>,
    /// With the file that it reads.
    reader: Option<(ClipReader, Arc<Path>)>,
}

/// Reads a clip again from its file. A library of clips need not fit into memory.
pub(crate) type ClipReader = Arc<dyn Fn() -> Result<Clip> + Send + Sync + RefUnwindSafe>;

impl fmt::Debug for Clip {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Clip"))
            .field("name", &self.name)
            .field("duration", &self.duration)
            .finish_non_exhaustive()
    }
}

/// The keys of one property of one node.
#[derive(Clone, Debug)]
pub(crate) struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    pub times: Arc<[f32]>,
    /// One value for each key or, for cubic keys, three: in-tangent, value, out-tangent.
    pub values: Arc<[f32]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    not(feature = "gltf"),
    allow(dead_code, reason = "only files have the last two")
)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
    MorphWeights,
    /// The weight of this one morph target.
    MorphWeight(usize),
    /// Anything but zero is visible.
    Visibility,
}

impl Property {
    pub(crate) fn is_transform(self) -> bool {
        matches!(self, Self::Translation | Self::Rotation | Self::Scale)
    }
}

/// What lies between two [`Keys`](crate::Keys), as in glTF.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// Each value holds until the next.
    Step,
    /// A straight line or, for rotations, a slerp.
    Linear,
    /// A Hermite spline. Each key has three values: its in-tangent, its value and its out-tangent.
    Cubic,
}

impl Clip {
    /// Checks the channels' keys. A key time may repeat, but not go back.
    pub(crate) fn new(name: String, mut channels: Vec<Channel>) -> Result<Self> {
        for channel in &channels {
            channel.check(&name)?;
        }
        channels.sort_by_key(|channel| channel.node);
        let last_times = channels.iter().filter_map(|channel| channel.times.last());
        let duration = last_times.copied().fold(0.0, f32::max);
        let first_times = channels.iter().filter_map(|channel| channel.times.first());
        Ok(Self {
            name: name.into(),
            start: first_times.copied().reduce(f32::min).unwrap_or(0.0),
            duration,
            channels: Ok(channels.into()).into(),
            reader: None,
        })
    }

    /// A clip that lasts as long as this one, with another name and other channels.
    #[cfg(feature = "gltf")]
    pub(crate) fn remade(&self, name: &str, channels: Vec<Channel>) -> Result<Self> {
        Ok(Self {
            start: self.start,
            duration: self.duration,
            ..Self::new(name.into(), channels)?
        })
    }

    /// This clip without its keys. Each copy that is played has `reader` read them, and keeps them.
    #[cfg(feature = "scene")]
    pub(crate) fn on_demand(&self, file: Arc<Path>, reader: ClipReader) -> Self {
        Self {
            channels: OnceLock::new(),
            reader: Some((reader, file)),
            ..self.clone()
        }
    }

    #[cfg(feature = "scene")]
    pub(crate) fn is_on_demand(&self) -> bool {
        self.reader.is_some()
    }

    /// The file that a scene has added it from.
    #[cfg(feature = "scan")]
    pub(crate) fn file(&self) -> Option<&Path> {
        self.reader.as_ref().map(|(_, file)| &**file)
    }

    /// Its channels. This fails only if they are read on demand, and the file has changed.
    pub(crate) fn fetch(&self) -> Result<&Arc<[Channel]>> {
        let read = || match &self.reader {
            Some((reader, _)) => reader()?.fetch().cloned(),
            None => Ok(Arc::default()),
        };
        self.channels
            .get_or_init(read)
            .as_ref()
            .map_err(Clone::clone)
    }

    /// The clip's name, or `clip N` if its file gives none.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The time of its first key, in seconds. It may be negative.
    pub fn start(&self) -> f64 {
        self.start.into()
    }

    /// The time of its last key, in seconds.
    pub fn duration(&self) -> f64 {
        self.duration.into()
    }

    pub(crate) fn channels(&self) -> &[Channel] {
        self.fetch().map_or(&[], |channels| channels)
    }

    /// The channels, in one run for each node that has any.
    pub(crate) fn channels_by_node(&self) -> impl Iterator<Item = (usize, &[Channel])> {
        let runs = self.channels().chunk_by(|one, next| one.node == next.node);
        runs.map(|run| (run[0].node, run))
    }

    /// Whether it has keys for a node's transform.
    pub(crate) fn moves(&self, node: usize) -> bool {
        (self.channels_of(node).iter()).any(|channel| channel.property.is_transform())
    }

    pub(crate) fn channels_of(&self, node: usize) -> &[Channel] {
        let channels = self.channels();
        let first = channels.partition_point(|channel| channel.node < node);
        let end = channels.partition_point(|channel| channel.node <= node);
        &channels[first..end]
    }
}

/// The keys on either side of a time, and how far the time is from the first to the second.
#[derive(Clone, Copy)]
struct KeyInterval {
    before: usize,
    after: usize,
    share: f32,
}

impl Channel {
    #[cfg(feature = "gltf")]
    pub(crate) fn linear<const N: usize>(
        node: usize,
        property: Property,
        keys: impl IntoIterator<Item = (f32, [f32; N])>,
    ) -> Self {
        let (times, values): (Vec<_>, Vec<_>) = keys.into_iter().unzip();
        Self {
            node,
            property,
            interpolation: Interpolation::Linear,
            times: times.into(),
            values: values.as_flattened().into(),
        }
    }

    fn check(&self, clip: &str) -> Result<()> {
        let place = || format!("clip {clip:?}, {:?} of node {}", self.property, self.node);
        let (keys, numbers) = (self.times.len(), self.values.len());
        require!(keys > 0, "{}: there are no keys", place());
        let is_finite = self
            .times
            .iter()
            .chain(&*self.values)
            .all(|n| n.is_finite());
        require!(is_finite, "{}: a key is not a finite number", place());
        require!(
            self.times.is_sorted(),
            "{}: the key times go backwards",
            place()
        );
        let width = match self.property {
            Property::Translation | Property::Scale => 3,
            Property::Rotation => 4,
            Property::MorphWeight(_) | Property::Visibility => 1,
            Property::MorphWeights => self.width().max(1),
        };
        require!(
            numbers == keys * self.values_per_key() * width,
            "{}: {numbers} numbers do not fit {keys} keys",
            place()
        );
        Ok(())
    }

    fn values_per_key(&self) -> usize {
        if self.interpolation == Interpolation::Cubic {
            3
        } else {
            1
        }
    }

    /// Whether its value may change with time.
    #[cfg(feature = "gltf")]
    pub(crate) fn varies(&self) -> bool {
        let (values, width) = (&self.values, self.width());
        values[width..] != values[..values.len() - width]
            || (self.interpolation == Interpolation::Cubic && self.times.len() > 1)
    }

    /// How many numbers make one value.
    pub(crate) fn width(&self) -> usize {
        self.values.len() / (self.times.len() * self.values_per_key())
    }

    fn span(&self, time: f32) -> KeyInterval {
        let keys_passed = self.times.partition_point(|&key| key <= time);
        let before = keys_passed.saturating_sub(1);
        let after = keys_passed.min(self.times.len() - 1);
        let share = if before == after {
            0.0
        } else {
            (time - self.times[before]) / (self.times[after] - self.times[before])
        };
        KeyInterval {
            before,
            after,
            share,
        }
    }

    /// `value(n)` reads the nth value, counting tangents.
    fn interpolate<T>(&self, span: KeyInterval, value: impl Fn(usize) -> T) -> T
    where
        T: Add<Output = T> + Mul<f32, Output = T>,
    {
        let KeyInterval {
            before,
            after,
            share: t,
        } = span;
        match self.interpolation {
            Interpolation::Step => value(before),
            Interpolation::Linear => value(before) * (1.0 - t) + value(after) * t,
            Interpolation::Cubic => {
                let seconds = self.times[after] - self.times[before];
                let (t2, t3) = (t * t, t * t * t);
                value(3 * before + 1) * (2.0 * t3 - 3.0 * t2 + 1.0)
                    + value(3 * before + 2) * (seconds * (t3 - 2.0 * t2 + t))
                    + value(3 * after + 1) * (3.0 * t2 - 2.0 * t3)
                    + value(3 * after) * (seconds * (t3 - t2))
            }
        }
    }

    pub(crate) fn vector(&self, time: f32) -> Vec3 {
        self.interpolate(self.span(time), |n| Vec3::from_slice(&self.values[3 * n..]))
    }

    fn rotation(&self, time: f32) -> Quat {
        let span = self.span(time);
        let value = |n: usize| Vec4::from_slice(&self.values[4 * n..]);
        if self.interpolation == Interpolation::Linear {
            unit_rotation(value(span.before)).slerp(unit_rotation(value(span.after)), span.share)
        } else {
            unit_rotation(self.interpolate(span, value))
        }
    }

    pub(super) fn sample_transform(&self, time: f32, trs: &mut Trs) {
        match self.property {
            Property::Translation => trs.translation = self.vector(time),
            Property::Rotation => trs.rotation = self.rotation(time),
            Property::Scale => trs.scale = self.vector(time),
            _ => {}
        }
    }

    pub(super) fn sample_morph_weights(&self, time: f32, weights: &mut [f32]) {
        let driven = match self.property {
            Property::MorphWeights => weights,
            Property::MorphWeight(target) => &mut weights[target..=target],
            _ => return,
        };
        let (span, width) = (self.span(time), self.width());
        for (target, weight) in driven.iter_mut().enumerate() {
            *weight = self.interpolate(span, |n| self.values[width * n + target]);
        }
    }

    /// Nothing is half visible, so each key holds until the next, whatever the interpolation.
    pub(super) fn sample_visibility(&self, time: f32) -> Option<bool> {
        let values = self.values_per_key();
        (self.property == Property::Visibility)
            .then(|| self.values[values * self.span(time).before + values / 2] != 0.0)
    }
}

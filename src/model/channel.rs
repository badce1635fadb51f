//! The keys of one property of one node, and sampling them as glTF specifies.

use std::ops::{Add, Mul};
use std::sync::Arc;

use glam::{Quat, Vec3, Vec4};

use super::matrix::{slerp_rotations, unit_rotation};
use super::source::Trs;
use crate::error::{Result, require};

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

/// One node's among channels that are sorted by node.
pub(super) fn of_node(channels: &[Channel], node: usize) -> &[Channel] {
    let first = channels.partition_point(|channel| channel.node < node);
    let end = channels.partition_point(|channel| channel.node <= node);
    &channels[first..end]
}

/// The keys on either side of a time, and how far the time is from the first to the second.
#[derive(Clone, Copy)]
pub(super) struct KeyInterval {
    pub before: usize,
    pub after: usize,
    pub share: f32,
}

impl KeyInterval {
    pub(super) fn at(times: &[f32], time: f32) -> Self {
        let keys_passed = times.partition_point(|&key| key <= time);
        let before = keys_passed.saturating_sub(1);
        let after = keys_passed.min(times.len() - 1);
        let share = if before == after {
            0.0
        } else {
            (time - times[before]) / (times[after] - times[before])
        };
        Self {
            before,
            after,
            share,
        }
    }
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

    pub(super) fn check(&self, clip: &str) -> Result<()> {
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
        KeyInterval::at(&self.times, time)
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

    pub(crate) fn rotation(&self, time: f32) -> Quat {
        let span = self.span(time);
        let value = |n: usize| Vec4::from_slice(&self.values[4 * n..]);
        if self.interpolation == Interpolation::Linear {
            let [from, to] = [span.before, span.after].map(|key| unit_rotation(value(key)));
            slerp_rotations(from, to, span.share)
        } else {
            unit_rotation(self.interpolate(span, value))
        }
    }

    /// One key of a translation, a scale, or a rotation of unit length.
    pub(super) fn transform_key(&self, key: usize) -> Vec4 {
        let value = self.values_per_key() * key + self.values_per_key() / 2;
        match self.property {
            Property::Rotation => unit_rotation(Vec4::from_slice(&self.values[4 * value..])).into(),
            _ => Vec3::from_slice(&self.values[3 * value..]).extend(0.0),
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

    pub(crate) fn sample_morph_weights(&self, time: f32, weights: &mut [f32]) {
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
    pub(crate) fn sample_visibility(&self, time: f32) -> bool {
        let values = self.values_per_key();
        self.values[values * self.span(time).before + values / 2] != 0.0
    }
}

//! How frames are laid out along axes, and how two such layouts broadcast, by NumPy's rule.

use std::fmt;

use crate::error::{Error, Result};

/// The length of each axis. The last one varies fastest.
#[derive(Clone, Debug, Default)]
pub(super) struct Shape(pub Vec<usize>);

impl Shape {
    pub(super) fn frame_count(&self) -> usize {
        (self.0.iter()).fold(1, |count, &length| count.saturating_mul(length))
    }

    /// The shape of the answers about some named inputs.
    pub(super) fn broadcast<'a>(inputs: impl Iterator<Item = (&'a str, Self)>) -> Result<Self> {
        let (mut so_far, mut earlier) = (Self::default(), "");
        for (name, shape) in inputs {
            let axes = (0..so_far.0.len().max(shape.0.len())).rev();
            let lengths = axes.map(|axis| match (so_far.length(axis), shape.length(axis)) {
                (1, length) | (length, 1) => Some(length),
                (one, other) => (one == other).then_some(one),
            });
            let lengths = lengths.collect::<Option<_>>().ok_or_else(|| {
                Error::Invalid(format!(
                    "{earlier} has {so_far} frames, and {name} has {shape}"
                ))
            })?;
            (so_far, earlier) = (Self(lengths), name);
        }
        Ok(so_far)
    }

    /// Axes are matched from the last, and one that is missing has the length 1.
    fn length(&self, from_last: usize) -> usize {
        self.0.iter().rev().nth(from_last).copied().unwrap_or(1)
    }

    /// The frame of this shape that serves a frame of one that it was broadcast to.
    pub(super) fn frame_for(&self, mut frame: usize, broadcast: &Self) -> usize {
        let (mut own_frame, mut stride) = (0, 1);
        for (&own, &length) in self.0.iter().rev().zip(broadcast.0.iter().rev()) {
            own_frame += stride * (frame % length % own);
            (frame, stride) = (frame / length, stride * own);
        }
        own_frame
    }

    /// A frame's index along each axis, for errors.
    pub(super) fn index_of(&self, mut frame: usize) -> Self {
        let mut index = self.clone();
        for length in index.0.iter_mut().rev() {
            (*length, frame) = (frame % *length, frame / *length);
        }
        index
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0[..] {
            [only] => write!(formatter, "{only}"),
            all => write!(formatter, "{all:?}"),
        }
    }
}

//! A clip's keys in an engine's own arrays.

use super::channel::{Channel, Interpolation, Property};

/// The keys of one property of one node, for [`ModelBuilder::add_clip`](crate::ModelBuilder::add_clip).
///
/// Times are in seconds, and do not go back. There is one value for each time, and transforms are
/// relative to the node's parent.
#[derive(Clone, Copy, Debug)]
pub struct Keys<'a> {
    node: usize,
    property: Property,
    interpolation: Interpolation,
    times: &'a [f32],
    values: &'a [f32],
}

impl<'a> Keys<'a> {
    /// Where the node is.
    pub fn translation(node: usize, times: &'a [f32], values: &'a [[f32; 3]]) -> Self {
        Self::linear(node, Property::Translation, times, values.as_flattened())
    }

    /// How it is turned, as quaternions `[x, y, z, w]`.
    pub fn rotation(node: usize, times: &'a [f32], values: &'a [[f32; 4]]) -> Self {
        Self::linear(node, Property::Rotation, times, values.as_flattened())
    }

    /// Its scale along its own axes.
    pub fn scale(node: usize, times: &'a [f32], values: &'a [[f32; 3]]) -> Self {
        Self::linear(node, Property::Scale, times, values.as_flattened())
    }

    /// For each time in turn, the weight of each morph target of the node's mesh.
    pub fn morph_weights(node: usize, times: &'a [f32], values: &'a [f32]) -> Self {
        Self::linear(node, Property::MorphWeights, times, values)
    }

    /// These keys, with something other than [`Interpolation::Linear`] between them.
    pub fn with_interpolation(self, interpolation: Interpolation) -> Self {
        Self {
            interpolation,
            ..self
        }
    }

    fn linear(node: usize, property: Property, times: &'a [f32], values: &'a [f32]) -> Self {
        Self {
            node,
            property,
            interpolation: Interpolation::Linear,
            times,
            values,
        }
    }

    pub(super) fn to_channel(self) -> Channel {
        Channel {
            node: self.node,
            property: self.property,
            interpolation: self.interpolation,
            times: self.times.into(),
            values: self.values.into(),
        }
    }
}

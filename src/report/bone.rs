//! The part of an actor that an answer names.

use std::fmt;
use std::sync::Arc;

/// A joint of a skin, or the node of a mesh that has no skin.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bone {
    pub(crate) node: usize,
    pub(crate) name: Arc<str>,
}

impl Bone {
    /// The node's index in its model.
    pub fn node(&self) -> usize {
        self.node
    }

    /// The node's name, or `node N` if it has none.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl fmt::Display for Bone {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.name)
    }
}

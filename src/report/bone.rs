//! The part of an actor that an answer names.

use std::fmt;

use smol_str::SmolStr;

/// A joint of a skin, or the node of a mesh that has no skin.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bone {
    pub(crate) node: usize,
    /// Most names are held inline, so threads that make contacts share no reference count.
    pub(crate) name: SmolStr,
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

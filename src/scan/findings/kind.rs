//! The kinds of clash.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a clash is to a viewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// One thing has gone into another, as a sword into a leg.
    Through,
    /// Skin has come out through the clothes over it.
    Outfit,
    /// A limb presses on its own other half, as a calf on a thigh.
    Fold,
    /// A part is below the floor.
    Floor,
    /// Its parts cross in the rest pose, and no worse here.
    Rest,
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Through => "through",
            Self::Outfit => "outfit",
            Self::Fold => "fold",
            Self::Floor => "floor",
            Self::Rest => "rest",
        })
    }
}

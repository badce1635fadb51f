//! What a host wants to know of an actor, besides whether it collides.

/// Distance and depth. A pair is measured if either of its actors asks.
///
/// By default nothing is, and that costs nothing. Only [`Method::Exact`](crate::Method::Exact) measures.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measures {
    /// The margin within which a pair that is apart gets its [`near`](crate::Pair::near), or 0 for none.
    pub within: f32,
    /// Whether a pair that overlaps gets its [`penetration`](crate::Pair::penetration).
    pub depth: bool,
    /// It asks this only of actors in these layers. The default is all.
    pub mask: u64,
}

impl Default for Measures {
    fn default() -> Self {
        Self {
            within: 0.0,
            depth: false,
            mask: u64::MAX,
        }
    }
}

impl Measures {
    /// These, with a margin.
    pub fn with_margin(self, within: f32) -> Self {
        Self { within, ..self }
    }

    /// These, with or without depth.
    pub fn with_depth(self, depth: bool) -> Self {
        Self { depth, ..self }
    }

    /// These, of only some layers.
    pub fn with_mask(self, mask: u64) -> Self {
        Self { mask, ..self }
    }

    /// What it asks of an actor in these layers.
    pub(crate) fn of(self, layers: u64) -> Self {
        if self.mask & layers == 0 {
            Self::default()
        } else {
            self
        }
    }

    pub(crate) fn asks_anything(self) -> bool {
        self.within > 0.0 || self.depth
    }
}

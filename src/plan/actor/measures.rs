//! What a host wants to know of an actor, besides whether it collides.

/// Distance, depth and volume. A pair is measured if either of its actors asks.
///
/// By default nothing is, and that costs nothing. Only [`Method::Exact`](crate::Method::Exact) measures.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measures {
    /// The margin within which a pair that is apart gets its [`near`](crate::Pair::near), or 0 for none.
    pub within: f32,
    /// Whether a pair that overlaps gets its [`penetration`](crate::Pair::penetration).
    pub depth: bool,
    /// Whether a pair that overlaps gets the volume of its [`overlap`](crate::Pair::overlap).
    pub volume: bool,
    /// Whether it gets that volume's gradient at each vertex too. This takes far more work than the volume alone.
    pub gradients: bool,
    /// Whether a pair that overlaps gets its [`buried_surface`](crate::Pair::buried_surface).
    pub buried_surface: bool,
    /// It asks this only of actors in these layers. The default is all.
    pub mask: u64,
}

impl Default for Measures {
    fn default() -> Self {
        Self {
            within: 0.0,
            depth: false,
            volume: false,
            gradients: false,
            buried_surface: false,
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

    /// These, with or without volume.
    pub fn with_volume(self, volume: bool) -> Self {
        Self { volume, ..self }
    }

    /// These, with or without the volume's gradients, which come with the volume.
    pub fn with_gradients(self, gradients: bool) -> Self {
        Self { gradients, ..self }
    }

    /// These, with or without the list of buried triangles.
    pub fn with_buried_surface(self, buried_surface: bool) -> Self {
        Self {
            buried_surface,
            ..self
        }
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

    /// All that either asks.
    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            within: self.within.max(other.within),
            depth: self.depth || other.depth,
            volume: self.volume || other.volume,
            gradients: self.gradients || other.gradients,
            buried_surface: self.buried_surface || other.buried_surface,
            mask: self.mask | other.mask,
        }
    }

    pub(crate) fn asks_volume(self) -> bool {
        self.volume || self.gradients
    }

    /// Whether it asks for the buried surface, or for any measure of that.
    pub(crate) fn asks_how_much(self) -> bool {
        self.depth || self.asks_volume() || self.buried_surface
    }

    pub(crate) fn asks_anything(self) -> bool {
        self.within > 0.0 || self.asks_how_much()
    }
}

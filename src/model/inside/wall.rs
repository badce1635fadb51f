//! What containment knows of a triangle.

/// Shells fall into this many groups, so that a set of groups fits one word. A group counts only
/// for the points that it surrounds, which spares them the open edges of all the others.
pub(crate) const WALL_GROUPS: usize = 32;

/// A triangle that takes part in the winding number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wall {
    pub group: u8,
    /// It counts as if it were wound the other way.
    pub is_reversed: bool,
    /// Bit `n` is set if no wall of its group cancels the edge that leaves corner `n`.
    pub open_edges: u8,
}

/// A wall that is no part of the surface: it closes a small opening, for containment alone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cap {
    pub corners: [u32; 3],
    pub wall: Wall,
}

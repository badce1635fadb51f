//! Whose a clash is.

/// What clashes: two actors, two parts of one actor, or a part and the floor.
///
/// A part is a rigid mesh, or a bone with the short chains that hang from it, such as a hand with its
/// fingers. It goes by the index of its topmost node in [`Model::node_names`](crate::Model::node_names).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Subject {
    /// Indices in the scene. They are the same unless two actors clash.
    pub actors: [usize; 2],
    /// Within one actor: the two parts, the lower index first.
    pub parts: Option<[usize; 2]>,
    /// Whether it is below the floor. Both of `parts` are then the part that has sunk.
    pub is_floor: bool,
    /// Whether it is skin and its outfit, where any other two would be a crease. A scan follows those apart, since it
    /// keeps them only if they show. No subject that is handed out has it.
    pub(crate) is_dressed_crease: bool,
}

impl Subject {
    /// Two actors.
    pub fn between(actors: [usize; 2]) -> Self {
        Self {
            actors,
            parts: None,
            is_floor: false,
            is_dressed_crease: false,
        }
    }

    /// Two parts of one actor, in either order.
    pub fn within(actor: usize, [one, other]: [usize; 2]) -> Self {
        Self {
            parts: Some([one.min(other), one.max(other)]),
            ..Self::between([actor; 2])
        }
    }

    /// As it is handed out.
    pub(crate) fn plain(self) -> Self {
        Self {
            is_dressed_crease: false,
            ..self
        }
    }

    /// A part and the floor.
    pub fn below_floor(actor: usize, part: usize) -> Self {
        Self {
            is_floor: true,
            ..Self::within(actor, [part; 2])
        }
    }
}

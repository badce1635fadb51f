//! Asks for a move that parts a collider from others.

use bevy::prelude::*;
use occlide::Axes;

/// Ties a [`SeparationAnswered`] to its question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SeparationId(u64);

#[derive(Debug)]
pub(crate) struct Question {
    pub id: SeparationId,
    pub collider: Entity,
    pub others: Vec<Entity>,
    pub axes: Axes,
}

/// The separations that wait for the next test.
#[derive(Resource, Debug, Default)]
pub struct Separations {
    pub(crate) waiting: Vec<Question>,
    count: u64,
}

impl Separations {
    /// Asks for a short move of a collider, within some axes, after which it touches none of `others`. Exactly one
    /// [`SeparationAnswered`] with this id comes in a later frame.
    ///
    /// The search takes as long as some dozens of tests, and other answers wait for it. So it is for
    /// spawning and placing things, and not for every frame.
    pub fn ask(
        &mut self,
        collider: Entity,
        others: impl IntoIterator<Item = Entity>,
        axes: Axes,
    ) -> SeparationId {
        self.count += 1;
        let (id, others) = (SeparationId(self.count), others.into_iter().collect());
        self.waiting.push(Question {
            id,
            collider,
            others,
            axes,
        });
        id
    }
}

/// The answer to a [`Separations::ask`].
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SeparationAnswered {
    /// What that call returned.
    pub id: SeparationId,
    /// The collider that is to move.
    pub collider: Entity,
    /// Its move in world space, from where [`Collisions::transform`](crate::Collisions::transform) has it in the frame of this
    /// message. It is zero if nothing touches. There is none if no move was found, or one of the colliders was not tested.
    pub step: Option<Vec3>,
}

impl Question {
    pub(crate) fn answered(&self, step: Option<Vec3>) -> SeparationAnswered {
        SeparationAnswered {
            id: self.id,
            collider: self.collider,
            step,
        }
    }
}

//! Keeps frames of other actors out of a detector's events.

use super::Detector;
use crate::plan::events::OngoingCollisions;

impl Detector {
    /// Exchanges what it remembers of the collisions that are going on.
    pub(crate) fn swap_collisions(&mut self, other: &mut OngoingCollisions) {
        std::mem::swap(&mut self.collisions, other);
    }
}

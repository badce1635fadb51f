//! Notices when a mover is teleported, since what is known of its old place would pull it back.

use glam::DVec3;
use rustc_hash::FxHashMap;

use crate::report::{ActorId, Report};

#[derive(Clone, Debug, Default)]
pub(super) struct Jumps {
    /// Where each mover was left, if it made its move.
    left_at: FxHashMap<ActorId, DVec3>,
    /// From where to where, for as long as reports may be of the old place.
    recent: FxHashMap<ActorId, [DVec3; 2]>,
}

impl Jumps {
    /// Says whether a mover has gone further than `longest_step` since the last frame.
    pub(super) fn notice(&mut self, mover: ActorId, position: DVec3, longest_step: f64) -> bool {
        let from = self.left_at.get(&mover);
        let from = from.filter(|from| from.distance(position) > longest_step);
        self.recent
            .extend(from.map(|&from| (mover, [from, position])));
        from.is_some()
    }

    pub(super) fn leave(&mut self, movers: impl Iterator<Item = (ActorId, DVec3)>) {
        self.left_at.clear();
        self.left_at.extend(movers);
        self.recent
            .retain(|mover, _| self.left_at.contains_key(mover));
    }

    /// Forgets the jumps that a report has caught up with.
    pub(super) fn catch_up(&mut self, report: &Report) {
        self.recent.retain(|&mover, [from, to]| {
            let tested = report.transform(mover).map(|one| DVec3::from(one.position));
            tested.is_none_or(|tested| tested.distance(*from) < tested.distance(*to))
        });
    }

    /// Whether the latest report has an actor where it was before a jump.
    pub(super) fn is_ahead(&self, actor: ActorId) -> bool {
        self.recent.contains_key(&actor)
    }
}

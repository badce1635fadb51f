//! The events of a review that have been mended. The mended clips live here until they are saved, and never in the open scene.

use std::sync::Arc;

use occlide::fix::{Change, Fixed, Options, Outcome};
use occlide::scan::Findings;

use super::list::ClashList;
use crate::fix::turns_in_short;

/// What undo goes back and forth between.
#[derive(Clone, Default)]
pub struct Mends {
    /// With the events so far, in the order in which they were asked for.
    pub options: Options,
    pub fixed: Option<Arc<Fixed>>,
}

/// What the review's thread needs to mend one more event.
pub struct MendRequest {
    pub findings: Findings,
    pub earlier: Mends,
    pub event: u32,
    /// The actor whose clips change, unless earlier mends have settled that.
    pub actor: Option<String>,
}

impl MendRequest {
    /// The options for all its events. Only the takes that have the new one are mended again, so the others' clashes lose their events.
    pub fn narrow(&mut self) -> Options {
        let clashes = &mut self.findings.clashes;
        let has_event = (clashes.iter()).filter(|clash| clash.event == Some(self.event));
        let takes = Vec::from_iter(has_event.map(|clash| clash.take));
        (clashes
            .iter_mut()
            .filter(|clash| !takes.contains(&clash.take)))
        .for_each(|clash| clash.event = None);
        let mut options = self.earlier.options.clone();
        options.events.push(self.event);
        if self.earlier.fixed.is_none() {
            options.actor.clone_from(&self.actor);
        }
        options
    }
}

#[derive(Default)]
pub struct Mending {
    pub mends: Mends,
    /// Whether the picture has the clips as they were.
    pub shows_before: bool,
    /// The event that the thread is at work on.
    pub pending: Option<u32>,
    /// What was last written to a file.
    pub saved: Option<Arc<Fixed>>,
}

impl Mending {
    pub fn is_unsaved(&self) -> bool {
        self.mends.fixed.is_some() && !are_same(&self.mends.fixed, &self.saved)
    }

    /// What the actors are to play in place of their own clips.
    pub fn shown(&self) -> Option<Arc<Fixed>> {
        self.mends.fixed.clone().filter(|_| !self.shows_before)
    }
}

impl Mends {
    pub fn changes_of(&self, event: Option<u32>) -> impl Iterator<Item = &Change> {
        let all = self.fixed.iter().flat_map(|fixed| &fixed.changes);
        all.filter(move |change| change.event == event)
    }

    /// A word for an entry's row, if any of it is mended.
    pub fn standing(&self, list: &ClashList, entry: usize) -> Option<&'static str> {
        let event = list.clashes(entry).next()?.event;
        let has = |outcome| {
            self.changes_of(event)
                .any(|change| change.outcome == outcome)
        };
        has(Outcome::Mended).then(|| {
            if has(Outcome::Left) {
                "partly mended"
            } else {
                "mended"
            }
        })
    }
}

pub fn are_same(one: &Option<Arc<Fixed>>, other: &Option<Arc<Fixed>>) -> bool {
    one.as_ref().map(Arc::as_ptr) == other.as_ref().map(Arc::as_ptr)
}

/// Such as `Attack, mended: hand.R 12.0°`.
pub fn in_words(change: &Change) -> String {
    let how = change
        .reason
        .clone()
        .unwrap_or_else(|| turns_in_short(change));
    format!(
        "{}, {}: {how}",
        change.clip.as_deref().unwrap_or("The scene"),
        change.outcome
    )
}

//! The findings as a list of things to fix, with what matters most first.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{Clash, Findings, Standing};

/// One thing to fix: an event, with the same fault in other clips and on the other side of the body. Where
/// clashes were not ranked, it is those of one pair of parts in one take.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row<'a> {
    /// The most severe of its clashes.
    pub lead: &'a Clash,
    /// That one's index in [`Findings::clashes`].
    pub lead_index: usize,
    /// All of them, by take and by time.
    pub clashes: Vec<&'a Clash>,
    /// Their indices.
    pub indices: Vec<usize>,
}

impl<'a> Row<'a> {
    fn new(mut members: Vec<(usize, &'a Clash)>) -> Option<Self> {
        let &(lead_index, lead) = members.iter().min_by(|a, b| by_rank(a.1, b.1))?;
        members.sort_by_key(|(_, clash)| (clash.take, clash.first_frame));
        let (indices, clashes) = members.into_iter().unzip();
        Some(Self {
            lead,
            lead_index,
            clashes,
            indices,
        })
    }

    /// What it has in each take, the most severe first.
    pub fn by_take(&self) -> Vec<Self> {
        let members = self
            .indices
            .iter()
            .copied()
            .zip(self.clashes.iter().copied());
        rows_by(members, |clash| clash.take)
    }

    /// The runs of frames of its lead's take in which any of its clashes lasts.
    pub fn frames(&self) -> Vec<RangeInclusive<u32>> {
        let mut runs: Vec<RangeInclusive<u32>> = Vec::new();
        for clash in (self.clashes.iter()).filter(|clash| clash.take == self.lead.take) {
            match runs.last_mut() {
                Some(run) if clash.first_frame.saturating_sub(1) <= *run.end() => {
                    *run = *run.start()..=clash.last_frame.max(*run.end());
                }
                _ => runs.push(clash.first_frame..=clash.last_frame),
            }
        }
        runs
    }

    /// The worst standing of its clashes, once a baseline has judged them.
    pub fn standing(&self) -> Option<Standing> {
        self.clashes.iter().filter_map(|clash| clash.baseline).max()
    }

    /// What was noted when it was accepted.
    pub fn note(&self) -> Option<&str> {
        let mut clashes = std::iter::once(&self.lead).chain(&self.clashes);
        clashes.find_map(|clash| clash.note.as_deref())
    }
}

impl Findings {
    /// One row for each event, the most severe first. Then come the [minor](Clash::minor) ones, and last what only
    /// crosses as in the rest pose.
    pub fn rows(&self) -> Vec<Row<'_>> {
        rows_by(self.clashes.iter().enumerate(), |clash| {
            (clash.event).ok_or((clash.take, clash.subject(), clash.bones.first()))
        })
    }
}

/// A row for each key, in order. Each clash comes with its index.
fn rows_by<'a, K: Ord>(
    clashes: impl Iterator<Item = (usize, &'a Clash)>,
    key: impl Fn(&'a Clash) -> K,
) -> Vec<Row<'a>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (index, clash) in clashes {
        groups.entry(key(clash)).or_default().push((index, clash));
    }
    let mut rows = Vec::from_iter(groups.into_values().filter_map(Row::new));
    rows.sort_by(|one, other| by_rank(one.lead, other.lead));
    rows
}

/// Faults come before what is minor or at rest. Then the more severe comes first, and then the larger.
pub(crate) fn by_rank(one: &Clash, other: &Clash) -> Ordering {
    let falling = |key: fn(&Clash) -> Option<f64>| {
        (key(other).unwrap_or(0.0)).total_cmp(&key(one).unwrap_or(0.0))
    };
    ((one.at_rest, one.minor).cmp(&(other.at_rest, other.minor)))
        .then(falling(|clash| clash.severity))
        .then(falling(|clash| clash.size))
}

//! The findings as a list of things to fix, with what matters most first.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{Clash, Findings, Standing};

/// One event. Where clashes were not ranked, it is those of one pair of parts in one take.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row<'a> {
    /// The most severe of its clashes.
    pub lead: &'a Clash,
    /// That one's index in [`Findings::clashes`].
    pub lead_index: usize,
    /// All of them, by time.
    pub clashes: Vec<&'a Clash>,
    /// Their indices.
    pub indices: Vec<usize>,
}

impl Row<'_> {
    /// The runs of frames in which any of its clashes lasts.
    pub fn frames(&self) -> Vec<RangeInclusive<u32>> {
        let mut runs: Vec<RangeInclusive<u32>> = Vec::new();
        for clash in &self.clashes {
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
    /// One row for each event, the most severe first. What only crosses as in the rest pose comes last.
    pub fn rows(&self) -> Vec<Row<'_>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (index, clash) in self.clashes.iter().enumerate() {
            let unranked = (clash.take, clash.subject(), clash.bones.first());
            let group = groups.entry(clash.event.ok_or(unranked)).or_default();
            group.push((index, clash));
        }
        let row = |mut group: Vec<(usize, _)>| {
            let &(lead_index, lead) = group.iter().min_by(|a, b| by_rank(a.1, b.1))?;
            group.sort_by_key(|(_, clash): &(_, &Clash)| clash.first_frame);
            let (indices, clashes) = group.into_iter().unzip();
            Some(Row {
                lead,
                lead_index,
                clashes,
                indices,
            })
        };
        let mut rows = Vec::from_iter(groups.into_values().filter_map(row));
        rows.sort_by(|one, other| by_rank(one.lead, other.lead));
        rows
    }
}

/// The more severe comes first, and then the larger.
fn by_rank(one: &Clash, other: &Clash) -> Ordering {
    let falling = |key: fn(&Clash) -> Option<f64>| {
        (key(other).unwrap_or(0.0)).total_cmp(&key(one).unwrap_or(0.0))
    };
    falling(|clash| clash.severity).then(falling(|clash| clash.size))
}

/// Numbers the events from 1, in the order of their rows.
pub(crate) fn number_events(clashes: &mut [Clash]) {
    let mut order = Vec::from_iter(clashes.iter_mut());
    order.sort_by(|one, other| by_rank(one, other));
    let mut numbers = BTreeMap::new();
    for event in order.into_iter().filter_map(|clash| clash.event.as_mut()) {
        let next = numbers.len() as u32 + 1;
        *event = *numbers.entry(*event).or_insert(next);
    }
}

//! One row of a review, in words that are fit to show.

use std::ops::RangeInclusive;

use occlide::scan::{Clash, Row, Standing};

use super::labels::Labels;
use crate::scan::{self, clip_title, frame_range, listed};
use crate::terminal::printable;

const MOST_RANGES: usize = 6;

pub struct Entry {
    /// The lead's comes first.
    pub faults: Vec<Fault>,
    /// Whether it is listed only on request.
    pub is_folded: bool,
    pub standing: Option<Standing>,
    /// The measures that have grown, if any has.
    pub growth: Option<String>,
    pub note: Option<String>,
}

/// Those of a row's clashes that are of the same parts, in one take.
pub struct Fault {
    /// What crosses what.
    pub title: String,
    /// Its clip and its frames.
    pub when: String,
    /// Indices into the findings' clashes. The first is the one to show.
    pub clashes: Vec<usize>,
}

impl Entry {
    pub fn new(row: &Row, labels: &Labels) -> Self {
        let mut clashes =
            Vec::from_iter(row.indices.iter().copied().zip(row.clashes.iter().copied()));
        clashes.sort_by(|(index, one), (other_index, other)| {
            let [is_lead, is_other_lead] = [index, other_index].map(|&own| own == row.lead_index);
            let [one, other] = [one, other].map(|clash| clash.severity.unwrap_or(0.0));
            is_other_lead.cmp(&is_lead).then(other.total_cmp(&one))
        });
        let mut groups: Vec<(_, Vec<_>)> = Vec::new();
        for (index, clash) in clashes {
            let key = (clash.take, labels.of(clash));
            match groups.iter_mut().find(|(own, _)| *own == key) {
                Some((_, group)) => group.push((index, clash)),
                None => groups.push((key, vec![(index, clash)])),
            }
        }
        let fault = |((_, sides), group): ((_, [String; 2]), Vec<_>)| {
            let (indices, clashes): (_, Vec<_>) = group.into_iter().unzip();
            Fault {
                title: printable(sides.join(" × ")),
                when: printable(when(&clashes)),
                clashes: indices,
            }
        };
        Self {
            faults: groups.into_iter().map(fault).collect(),
            is_folded: row.lead.at_rest || row.lead.minor,
            standing: row.standing(),
            growth: scan::growth(row),
            note: row.note().map(printable),
        }
    }

    /// The fault that names it.
    pub fn lead(&self) -> &Fault {
        &self.faults[0]
    }

    /// Indices into the findings' clashes, with the lead's first.
    pub fn clashes(&self) -> impl Iterator<Item = usize> {
        (self.faults.iter()).flat_map(|fault| fault.clashes.iter().copied())
    }

    pub fn is_accepted(&self) -> bool {
        self.standing == Some(Standing::Known)
    }
}

/// Such as `Walk, frames 3-9, 14`, for some clashes of one take.
fn when(clashes: &[&Clash]) -> String {
    let mut ends = Vec::from_iter(clashes.iter().map(|one| (one.first_frame, one.last_frame)));
    ends.sort();
    let mut runs: Vec<RangeInclusive<u32>> = Vec::new();
    for (first, last) in ends {
        match runs.last_mut() {
            Some(run) if first.saturating_sub(1) <= *run.end() => {
                *run = *run.start()..=last.max(*run.end())
            }
            _ => runs.push(first..=last),
        }
    }
    let is_one = matches!(&runs[..], [only] if only.start() == only.end());
    let noun = if is_one { "frame" } else { "frames" };
    let frames = listed(runs.into_iter().map(frame_range).collect(), MOST_RANGES);
    match &clashes[0].clip {
        Some(clip) => format!(
            "{}, {noun} {frames}",
            clip_title(clip, clashes[0].clip_occurrence)
        ),
        None => format!("{noun} {frames}"),
    }
}

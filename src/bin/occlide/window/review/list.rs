//! The rows of a scan, in the report's order, and which of them is chosen.

use std::ops::RangeInclusive;
use std::sync::Arc;

use occlide::scan::{Baseline, Clash, Findings, Row, Scan, Standing};
use occlide::scene::Scene;

use crate::scan::{self, clip_title, other_parts};
use crate::terminal::printable;

/// One event. Its words are fit to show.
pub struct Entry {
    /// What crosses what.
    pub title: String,
    /// The other parts that take part, if any do.
    pub others: String,
    pub clip: String,
    /// `frames` in words.
    pub when: String,
    pub frames: Vec<RangeInclusive<u32>>,
    pub standing: Option<Standing>,
    /// The measures that have grown, if any has.
    pub growth: Option<String>,
    pub note: Option<String>,
    /// An index into the findings' clashes: the most severe of `clashes`.
    lead: usize,
    clashes: Vec<usize>,
}

impl Entry {
    fn new(row: &Row, with_actors: bool) -> Self {
        let clip = row.lead.clip.as_deref().unwrap_or_default();
        Self {
            title: printable(row.lead.labels(with_actors).join(" × ")),
            clip: printable(clip_title(clip, row.lead.clip_occurrence)),
            others: printable(other_parts(row, with_actors)),
            when: scan::frames(row),
            frames: row.frames(),
            standing: row.standing(),
            growth: scan::growth(row),
            note: row.note().map(printable),
            lead: row.lead_index,
            clashes: row.indices.clone(),
        }
    }

    pub fn is_accepted(&self) -> bool {
        self.standing == Some(Standing::Known)
    }
}

pub struct ClashList {
    pub scan: Arc<Scan>,
    /// As the scan gave them.
    unjudged: Findings,
    /// With the baseline's word on each clash.
    pub findings: Findings,
    /// The most severe first.
    pub entries: Vec<Entry>,
    pub chosen: Option<usize>,
    /// Only the entries whose parts or clip hold each of its words are listed.
    pub search: String,
    /// Whether what crosses in the rest pose, and gets no worse, is listed too.
    pub shows_rest: bool,
}

impl ClashList {
    /// It has no entries until it is judged.
    pub fn new(scan: Arc<Scan>, findings: Findings) -> Self {
        Self {
            scan,
            unjudged: findings.clone(),
            findings,
            entries: Vec::new(),
            chosen: None,
            search: String::new(),
            shows_rest: false,
        }
    }

    /// Compares it with a baseline's scene of this index, or with none.
    pub fn judge(&mut self, baseline: Option<&Baseline>, index: usize, scene: &Scene) {
        self.findings = self.unjudged.clone();
        if let Some(baseline) = baseline {
            baseline.judge(index, scene, &mut self.findings);
        }
        let lead = self.chosen.map(|chosen| self.entries[chosen].lead);
        let entry = |row| Entry::new(row, scene.actors.len() > 1);
        self.entries = self.findings.rows().iter().map(entry).collect();
        self.chosen = (self.entries.iter()).position(|entry| Some(entry.lead) == lead);
    }

    pub fn lead(&self, entry: usize) -> &Clash {
        &self.findings.clashes[self.entries[entry].lead]
    }

    pub fn clashes(&self, entry: usize) -> impl Iterator<Item = &Clash> {
        (self.entries[entry].clashes.iter()).map(|&index| &self.findings.clashes[index])
    }

    /// The indices of the entries that are neither folded nor left out by the search.
    pub fn listed(&self) -> Vec<usize> {
        let search = self.search.to_lowercase();
        let is_listed = |&index: &usize| {
            let Entry {
                title,
                others,
                clip,
                ..
            } = &self.entries[index];
            let holds = |word| {
                [title, others, clip]
                    .iter()
                    .any(|text| text.to_lowercase().contains(word))
            };
            (self.shows_rest || !self.lead(index).at_rest) && search.split_whitespace().all(holds)
        };
        (0..self.entries.len()).filter(is_listed).collect()
    }

    /// The listed entry after the chosen one, or before it. The ends join up.
    pub fn neighbour(&self, is_next: bool) -> Option<usize> {
        let listed = self.listed();
        let found = match is_next {
            true => (listed.iter().find(|&&index| Some(index) > self.chosen)).or(listed.first()),
            false => (listed.iter().rfind(|&&index| Some(index) < self.chosen)).or(listed.last()),
        };
        found.copied()
    }
}

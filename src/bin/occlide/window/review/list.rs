//! The rows of a scan, in the report's order, and which of them is chosen.

use std::sync::Arc;

use occlide::scan::{Baseline, Clash, Findings, Scan, Subject};
use occlide::scene::Scene;

use super::entry::Entry;
use super::labels::Labels;
use super::place::Place;

pub struct ClashList {
    pub scan: Arc<Scan>,
    /// As the scan gave them.
    unjudged: Findings,
    /// With the baseline's word on each clash.
    pub findings: Findings,
    /// The most severe first.
    pub entries: Vec<Entry>,
    pub chosen: Option<usize>,
    /// Which clash of the chosen entry was last gone to, as an index into the findings' clashes.
    pub visited: Option<usize>,
    /// Only the entries whose parts or clip hold each of its words are listed.
    pub search: String,
    /// Whether what is minor, or only crosses as in the rest pose, is listed too.
    pub shows_folded: bool,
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
            visited: None,
            search: String::new(),
            shows_folded: false,
        }
    }

    /// Compares it with a baseline's scene of this index, or with none.
    pub fn judge(&mut self, baseline: Option<&Baseline>, index: usize, scene: &Scene) {
        self.findings = self.unjudged.clone();
        if let Some(baseline) = baseline {
            baseline.judge(index, scene, &mut self.findings);
        }
        let labels = Labels::new(&self.findings, scene.actors.len() > 1);
        let entry = |row| Entry::new(row, &labels);
        self.entries = self.findings.rows().iter().map(entry).collect();
        self.choose(self.visited);
    }

    /// Chooses the entry that holds the clash of this index, or none.
    pub fn choose(&mut self, clash: Option<usize>) {
        let holds = |entry: &Entry| entry.clashes().any(|own| Some(own) == clash);
        (self.chosen, self.visited) = (self.entries.iter().position(holds), clash);
    }

    pub fn chosen_entry(&self) -> Option<&Entry> {
        Some(&self.entries[self.chosen?])
    }

    /// What to mark in the picture.
    pub fn chosen_subjects(&self) -> Vec<Subject> {
        let clashes = self
            .chosen
            .into_iter()
            .flat_map(|entry| self.clashes(entry));
        clashes.map(Clash::subject).collect()
    }

    pub fn place(&self) -> Place {
        Place {
            clash: (self.visited).map(|index| self.findings.clashes[index].clone()),
            search: self.search.clone(),
            shows_folded: self.shows_folded,
        }
    }

    /// Takes up the place in an earlier list, with the listed clash that is most like the one there.
    pub fn return_to(&mut self, place: Place) {
        self.search.clone_from(&place.search);
        self.shows_folded = place.shows_folded;
        let listed = self.listed().into_iter();
        let candidates = listed.flat_map(|entry| self.entries[entry].clashes());
        self.choose(place.nearest(&self.findings.clashes, candidates));
    }

    /// An entry's clashes, with its lead first.
    pub fn clashes(&self, entry: usize) -> impl Iterator<Item = &Clash> {
        (self.entries[entry].clashes()).map(|index| &self.findings.clashes[index])
    }

    /// The indices of the entries that are neither folded nor left out by the search.
    pub fn listed(&self) -> Vec<usize> {
        let search = self.search.to_lowercase();
        let is_listed = |&index: &usize| {
            let entry = &self.entries[index];
            let holds = |word| {
                let titles = entry.faults.iter().map(|fault| &fault.title);
                let clips = self.clashes(index).filter_map(|clash| clash.clip.as_ref());
                (titles.chain(clips)).any(|text| text.to_lowercase().contains(word))
            };
            (self.shows_folded || !entry.is_folded) && search.split_whitespace().all(holds)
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

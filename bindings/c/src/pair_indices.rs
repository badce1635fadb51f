//! The indices by which C names a report's pairs. Pairs of parts follow those of actors, so that the same functions read both.

use std::collections::HashMap;

use occlide::{ActorId, Pair, Report};

use crate::border::item;
use crate::status::Call;

#[derive(Default)]
pub struct PairIndices {
    /// The pairs of parts that C has asked for, each as an actor and a place among its pairs.
    parts: Vec<(ActorId, usize)>,
    /// Where each is in `parts`.
    places: HashMap<(ActorId, usize), usize>,
}

impl PairIndices {
    pub fn of_parts(&mut self, report: &Report, actor: ActorId, index: u32) -> Option<u32> {
        let key = (actor, index as usize);
        report.part_pairs(actor).get(key.1)?;
        let place = self.places.entry(key).or_insert_with(|| {
            self.parts.push(key);
            self.parts.len() - 1
        });
        Some((report.pairs().len() + *place) as u32)
    }

    pub fn get<'a>(&self, report: &'a Report, index: u32) -> Call<&'a Pair> {
        let past_actors = (index as usize).checked_sub(report.pairs().len());
        match past_actors.and_then(|place| self.parts.get(place)) {
            Some(&(actor, own)) => Ok(&report.part_pairs(actor)[own]),
            None => item(report.pairs(), index, "pair"),
        }
    }
}

//! The parts of actors that a frame tests against each other.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::actor::state::Actor;
use crate::model::part::{BuriedSide, PartData};

#[derive(Clone, Copy)]
pub(crate) struct PlannedPartPair {
    /// An index into the plan's actors.
    pub actor: usize,
    /// Indices into [`PlannedParts::parts`].
    pub parts: [usize; 2],
    pub buried_sides: [BuriedSide; 2],
}

#[derive(Default)]
pub(crate) struct PlannedParts<'a> {
    /// Each part once, with the index of its actor.
    pub parts: Vec<(usize, &'a PartData)>,
    pub pairs: Vec<PlannedPartPair>,
}

impl<'a> PlannedParts<'a> {
    pub(super) fn new(actors: &[&'a Actor]) -> Self {
        let (mut planned, mut known) = (Self::default(), FxHashMap::default());
        for (actor, own) in actors.iter().enumerate() {
            for pair in own.part_pairs.iter() {
                let parts = pair.parts.each_ref().map(|part| {
                    *known
                        .entry((actor, Arc::as_ptr(&part.0)))
                        .or_insert_with(|| {
                            planned.parts.push((actor, &part.0));
                            planned.parts.len() - 1
                        })
                });
                planned.pairs.push(PlannedPartPair {
                    actor,
                    parts,
                    buried_sides: pair.buried_sides,
                });
            }
        }
        planned
    }
}

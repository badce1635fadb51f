//! Estimates what a pose costs, to decide how many share a frame.
//!
//! The unit is a triangle of an actor that is tested. The weights need only be right to a factor of a few.
//! They are counted and never timed, so that the same poses share a frame in every run.

use super::kept::KeptPose;
use crate::limits;
use crate::plan::actor::measures::Measures;
use crate::plan::actor::state::Actor;

/// The most that the poses of a frame may have together. That is about 64 poses of one character.
pub(crate) const FRAME_WORK: usize = 2_000_000;
/// A software driver has no idle lanes to fill. A larger frame would only outgrow the CPU's caches, and delay progress.
pub(crate) const SOFTWARE_FRAME_WORK: usize = FRAME_WORK / 4;

/// Keeping a pose, and planning each of its actors.
const POSE: usize = 1_024;
const ACTOR: usize = 64;
/// The least for an actor that is tested, and for a pair, however few their triangles.
const LEAST_SIZE: usize = 256;
/// A part is taken for one in so many of its actor's triangles.
const PARTS_IN_ACTOR: usize = 16;
/// Finding the buried surface takes this many times as long as finding the crossings.
const BURIED_FACTOR: usize = 4;
/// The rays of a volume do not depend on the triangles.
const VOLUME: usize = 100_000;
const NEAR_PROBE: usize = 64;
const POINT: usize = 4;

// So poses that are each within the library's limits are within them together.
const _: () = assert!(
    FRAME_WORK / LEAST_SIZE <= limits::ACTORS
        && FRAME_WORK / LEAST_SIZE <= limits::PAIRS
        && FRAME_WORK / NEAR_PROBE <= limits::PROBE_MEETINGS
        && FRAME_WORK / POINT <= limits::PROBES
        && FRAME_WORK / POINT <= limits::POINTS
        && FRAME_WORK <= limits::GRADIENTS
);

impl KeptPose {
    /// `pixels` are those of a view of a depth method, or 0.
    pub(crate) fn work(&self, pixels: usize) -> usize {
        let actors_of = |pair: usize| {
            [self.pairs[pair].a, self.pairs[pair].b].map(|actor| &self.copies[self.copy_of(actor)])
        };
        // A descent of two BVHs goes no further than the smaller one reaches.
        let descent = |[a, b]: [&Actor; 2]| size_of(a).min(size_of(b));
        let pairs = (0..self.pairs.len()).map(actors_of).map(|[a, b]| {
            let asked = a.measures.union(b.measures);
            let volume = usize::from(asked.asks_volume()) * VOLUME;
            let gradients = usize::from(asked.gradients) * size_of(a).max(size_of(b));
            factor_of(asked) * descent([a, b]) + volume + gradients + pixels
        });
        let substeps = (self.motions.substeps.iter()).map(|one| descent(actors_of(one.pair)));
        let copies = self.copies.iter().map(|copy| {
            let of_pair = (size_of(copy) / PARTS_IN_ACTOR).max(LEAST_SIZE);
            size_of(copy).saturating_add(
                copy.part_pairs
                    .len()
                    .saturating_mul(factor_of(copy.measures) * of_pair),
            )
        });
        let point_sets = (self.point_sets.iter()).map(|set| POINT * (1 + set.points.len()));
        let probes = POINT * self.probe_count + NEAR_PROBE * self.near_probes.len();
        (pairs.chain(substeps).chain(copies).chain(point_sets)).fold(
            POSE + ACTOR * self.roster.len() + probes,
            usize::saturating_add,
        )
    }
}

fn size_of(actor: &Actor) -> usize {
    let model = &actor.model;
    // A copy has a matrix for each node, which takes the memory of several triangles.
    let nodes = 8 * model.node_names().len();
    (model.triangle_count().max(model.vertex_count()) + nodes).max(LEAST_SIZE)
}

fn factor_of(asked: Measures) -> usize {
    if asked.asks_how_much() {
        BURIED_FACTOR
    } else {
        1
    }
}

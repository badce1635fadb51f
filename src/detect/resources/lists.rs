//! How large the lists are that the GPU fills.
//!
//! Each starts from a guess. A full list goes on counting, so a frame's report says what it needed,
//! and later frames get that and more. Lists never shrink. Where they would outgrow their share of
//! the device, the frame's pairs and probes take turns with them, in batches.

use super::constants::{BURIED_CLUSTER_ROWS, SAMPLE_ROWS, TILE_ROWS};
use super::records::{Hit, QueryResult};
use super::rows::{ROW_BYTES, rows_in};

const FIRST_ITEMS: usize = 65_536;
/// A frame that would need more leaves pairs untested.
const MOST_BATCHES: usize = 256;
/// We may be a guest in an engine, so a table is larger than this only where batches cannot help.
const MODEST_ROWS: usize = (256 << 20) / ROW_BYTES;
/// A pair of characters that stand in one another needs this many times the room of a usual one.
const PILE_UP: usize = 32;

/// The storage behind the GPU's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListKind {
    /// Whatever one pass hands to the next, in turn with `Pong`.
    Ping,
    /// The other half of that.
    Pong,
    /// The same two, for passes that run beside others.
    SidePing,
    /// The other half of those.
    SidePong,
    /// The pairs of leaf parents, the nodes one step above the clusters, whose boxes overlap.
    LeafParents,
    /// Those of them whose clusters overlap, which the rounds for contacts share out.
    NearLeafParents,
    /// The pairs of triangles that cross, with their bones.
    Crossings,
    /// Those whose bones have yet to be found.
    BareCrossings,
    /// The pairs of triangles that may be a pair's first to touch or its nearest, and the samples and points that await the inside test.
    Candidates,
    /// The clusters that may be buried in the other actor of a pair.
    BuriedClusters,
    /// The tiles of rays that measure volumes.
    Tiles,
    /// The places where those rays pass through walls.
    Fragments,
    /// The distance samples of one round of the search for penetration depth.
    Samples,
    /// The runs of nodes that are searched for those of them that are too much for one invocation.
    NodeRuns,
    /// The vertices that may lie inside another actor.
    Points,
    /// The vertices of the clusters that are skinned.
    Vertices,
    /// The triangles in the vertex buffer of `fitted`.
    DrawnTriangles,
    /// For the CPU: one crossing for each pair of bones.
    Contacts,
    /// For the CPU: every crossing.
    EveryCrossing,
    /// For the CPU: each probe's first touch of each actor.
    Hits,
    /// For the CPU: first touches, nearest points and deepest points.
    Results,
    /// For the CPU: the buried triangles of each cluster.
    BuriedSets,
}

impl ListKind {
    /// Every kind, in order.
    pub const ALL: [Self; 22] = [
        Self::Ping,
        Self::Pong,
        Self::SidePing,
        Self::SidePong,
        Self::LeafParents,
        Self::NearLeafParents,
        Self::Crossings,
        Self::BareCrossings,
        Self::Candidates,
        Self::BuriedClusters,
        Self::Tiles,
        Self::Fragments,
        Self::Samples,
        Self::NodeRuns,
        Self::Points,
        Self::Vertices,
        Self::DrawnTriangles,
        Self::Contacts,
        Self::EveryCrossing,
        Self::Hits,
        Self::Results,
        Self::BuriedSets,
    ];

    /// Whether it lies in the readback buffer and serves the whole frame. Each batch starts the
    /// others anew.
    pub(crate) fn is_for_cpu(self) -> bool {
        matches!(
            self,
            Self::Contacts | Self::EveryCrossing | Self::Hits | Self::Results | Self::BuriedSets
        )
    }

    /// The rows that an item takes, in the frame table or the readback buffer.
    pub(crate) fn rows_per_item(self) -> usize {
        match self {
            Self::Ping
            | Self::Pong
            | Self::SidePing
            | Self::SidePong
            | Self::LeafParents
            | Self::Crossings
            | Self::BareCrossings
            | Self::Candidates
            | Self::NodeRuns
            | Self::Fragments
            | Self::BuriedSets => 1,
            Self::BuriedClusters => BURIED_CLUSTER_ROWS as usize,
            Self::Tiles => TILE_ROWS as usize,
            Self::Samples => SAMPLE_ROWS as usize,
            Self::Contacts | Self::EveryCrossing | Self::Results => rows_in::<QueryResult>(),
            // The item, and then its pairs of clusters or its point.
            Self::NearLeafParents | Self::Points => 2,
            Self::Hits => rows_in::<Hit>(),
            // These lie in other tables.
            Self::Vertices | Self::DrawnTriangles => 0,
        }
    }
}

/// A number for each [`ListKind`].
type PerKind = [usize; ListKind::ALL.len()];

/// A frame, as far as its lists depend on it.
pub(crate) struct Workload {
    /// Those that go through the lists.
    pub pairs: usize,
    /// It has few pairs, and the host has reserved no room.
    pub is_light: bool,
    pub substeps: usize,
    /// The pairs that have a margin, and those that need their buried surface.
    pub near_pairs: usize,
    pub buried_pairs: usize,
    /// Of the latter, those that ask for their depth, and for a list of that surface.
    pub deep_pairs: usize,
    pub listed_pairs: usize,
    /// The rays that all pairs ask for to measure their volumes.
    pub rays: usize,
    pub point_sets: usize,
    pub points: usize,
    /// Of all clusters of the actors that have a set of points.
    pub point_set_vertices: usize,
    pub near_probes: usize,
    /// Of all clusters of the actors that are tested.
    pub cluster_vertices: usize,
    pub finds_contacts: bool,
    pub lists_every_crossing: bool,
    pub fits_views: bool,
    /// For tests: this list starts with room for only this many items.
    pub first_capacity: Option<(ListKind, usize)>,
}

impl Workload {
    fn needs(&self, kind: ListKind) -> bool {
        match kind {
            ListKind::NearLeafParents | ListKind::Crossings | ListKind::Contacts => {
                self.finds_contacts
            }
            ListKind::BareCrossings => self.finds_contacts || self.lists_every_crossing,
            ListKind::EveryCrossing => self.lists_every_crossing,
            ListKind::DrawnTriangles => self.fits_views,
            ListKind::Samples | ListKind::NodeRuns => self.deep_pairs > 0,
            ListKind::BuriedClusters => self.buried_pairs > 0,
            ListKind::BuriedSets => self.listed_pairs > 0,
            ListKind::Tiles | ListKind::Fragments => self.rays > 0,
            ListKind::Candidates => {
                self.substeps + self.near_pairs + self.deep_pairs + self.points > 0
            }
            ListKind::Results => self.substeps + self.near_pairs + self.deep_pairs > 0,
            ListKind::Hits => self.near_probes > 0,
            _ => true,
        }
    }

    /// The guesses suit this many pairs of characters in a crowd.
    fn guess(&self, kind: ListKind, pairs: usize, batches: usize) -> usize {
        let handed_on = if self.finds_contacts || self.lists_every_crossing {
            384
        } else {
            128
        };
        match kind {
            ListKind::Ping | ListKind::Pong => {
                65_536 + handed_on * pairs + 4 * self.near_probes + self.rays / 2
            }
            ListKind::SidePing | ListKind::SidePong => {
                65_536 + 32 * pairs + 256 * self.buried_pairs
            }
            ListKind::LeafParents => 16_384 + 64 * pairs,
            ListKind::NearLeafParents => 16_384 + 32 * pairs,
            ListKind::BareCrossings if self.lists_every_crossing => 32_768 + 192 * pairs,
            ListKind::BareCrossings => 32_768 + 32 * pairs,
            ListKind::Crossings => 32_768 + 64 * pairs,
            ListKind::Candidates => 16_384 + 16 * pairs + 128 * self.deep_pairs + self.points,
            ListKind::BuriedClusters => 4_096 + 64 * self.buried_pairs,
            ListKind::BuriedSets => 4_096 + 32 * self.listed_pairs,
            // Most pairs whose boxes meet are apart, and cast no ray.
            ListKind::Tiles => 2_048 + self.rays / 64,
            ListKind::Fragments => 262_144 + 2 * self.rays,
            ListKind::Samples => 16_384 + 256 * self.deep_pairs,
            ListKind::NodeRuns if self.is_light => 0,
            ListKind::NodeRuns => 65_536 + 128 * self.deep_pairs,
            ListKind::Results => 1_024 + 2 * pairs + 8 * self.deep_pairs,
            ListKind::Points => 1_024 + 8 * pairs,
            ListKind::Vertices => {
                (1 << 19) * batches
                    + 768 * pairs
                    + 4_096 * self.buried_pairs
                    + 16 * self.near_probes
                    + self.point_set_vertices
            }
            ListKind::DrawnTriangles => 32_768 + 2_048 * pairs,
            ListKind::Contacts => 8_192 + 8 * pairs,
            ListKind::EveryCrossing => 8_192 + 192 * pairs,
            ListKind::Hits => 256 + self.near_probes + self.near_probes / 8,
        }
    }
}

/// The room that one frame's lists have.
#[derive(Clone, Copy, Default)]
pub(crate) struct Capacities {
    pub batches: usize,
    items: PerKind,
}

impl Capacities {
    pub(crate) fn of(&self, kind: ListKind) -> usize {
        self.items[kind as usize]
    }

    /// The rows of the lists that are for the CPU, or of the others.
    pub(crate) fn rows(&self, for_cpu: bool) -> usize {
        let kinds = ListKind::ALL
            .into_iter()
            .filter(|kind| kind.is_for_cpu() == for_cpu);
        kinds.map(|kind| self.of(kind) * kind.rows_per_item()).sum()
    }

    /// Cut down so that a batch's tables fit in `most_rows`, with a quarter of the frame table left
    /// for what else it holds, and the readback buffer's lists in `most_readback_rows`.
    fn within(mut self, most_rows: usize, most_readback_rows: usize) -> Self {
        let share = |most: usize, rows: usize| (most as f64 / rows.max(1) as f64).min(1.0);
        let shares = [
            share(most_rows / 4 * 3, self.rows(false)),
            share(most_readback_rows, self.rows(true)),
        ];
        self.items = ListKind::ALL.map(|kind| match kind {
            ListKind::Vertices => self.of(kind).min(most_rows),
            // Each takes nine words, which leaves a quarter of the state table for the rest.
            ListKind::DrawnTriangles => self.of(kind).min(most_rows / 3),
            _ => (self.of(kind) as f64 * shares[usize::from(kind.is_for_cpu())]) as usize,
        });
        self
    }
}

/// What earlier frames have taught about the lists: the items that a frame needs, over all its batches.
#[derive(Default)]
pub(crate) struct ListSizes {
    learned: PerKind,
    /// The host expects a pile-up of this many pairs.
    pub reserved_pairs: usize,
}

impl ListSizes {
    /// A frame's capacities, for about the fewest batches with which no table passes `most_rows`.
    pub(crate) fn choose(
        &self,
        work: &Workload,
        most_rows: usize,
        most_readback_rows: usize,
    ) -> Capacities {
        let most_batches = (work.pairs.max(work.substeps))
            .max(work.near_probes)
            .max(work.point_sets)
            .clamp(1, MOST_BATCHES);
        let fitting = |most_rows| {
            let counts = std::iter::successors(Some(1), |batches| Some(batches + 1 + batches / 8));
            let mut choices = counts
                .take_while(|&batches| batches < most_batches)
                .map(|batches| self.wanted(work, batches));
            choices.find(|wanted| wanted.within(most_rows, usize::MAX).items == wanted.items)
        };
        let chosen = fitting(most_rows.min(MODEST_ROWS)).or_else(|| fitting(most_rows));
        chosen
            .unwrap_or_else(|| self.wanted(work, most_batches))
            .within(most_rows, most_readback_rows)
    }

    fn wanted(&self, work: &Workload, batches: usize) -> Capacities {
        let pairs = work
            .pairs
            .max(work.substeps)
            .max(self.reserved_pairs.saturating_mul(PILE_UP));
        let items = ListKind::ALL.map(|kind| {
            let first = match work.first_capacity {
                Some((forced, items)) if forced == kind => items,
                _ => work.guess(kind, pairs, batches),
            };
            let mut items = first.max(self.learned[kind as usize]);
            if kind == ListKind::Vertices {
                // Batches that share an actor each skin what they need of it.
                items = items.min(work.cluster_vertices.saturating_mul(batches));
            }
            if work.needs(kind) {
                items.div_ceil(turns(kind, batches))
            } else {
                0
            }
        });
        Capacities { batches, items }
    }

    /// Takes in how many items a list was offered. It grows before it is quite full.
    pub(crate) fn learn(&mut self, kind: ListKind, count: usize, capacities: &Capacities) {
        let capacity = capacities.of(kind);
        log::trace!("the list {kind:?} was offered {count} items, and had room for {capacity}");
        if count > capacity - capacity / 8 {
            // Where one list is full, those before it may have been too, and then its count is low.
            let headroom = if count > capacity {
                2 * count
            } else {
                count / 2
            };
            // A list that had no room at all gets a fair start.
            let wanted = (count + headroom).max(if capacity == 0 { FIRST_ITEMS } else { 0 });
            let wanted = wanted.saturating_mul(turns(kind, capacities.batches));
            let learned = &mut self.learned[kind as usize];
            *learned = wanted.max(*learned);
        }
    }
}

/// How often a frame starts a list anew.
fn turns(kind: ListKind, batches: usize) -> usize {
    if kind.is_for_cpu() { 1 } else { batches }
}

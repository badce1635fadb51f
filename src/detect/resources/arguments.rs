//! The push constants: those that all passes share, and then each pass's own. The shaders have each
//! struct under the same name, and explain its fields.

use super::constants::NONE;
use super::layout::shared;

/// Room for any pass's arguments, which follow `Push`.
pub(crate) type ArgumentBytes = [u8; 64];

shared! {
    /// Items in the frame table or the readback buffer.
    struct List {
        /// `NONE` for a list from the CPU, which is full.
        header_word: u32,
        first_row: u32,
        capacity: u32,
    }

    /// See `shaders/resources/tables.glsl`.
    struct Push {
        source: List,
        target: List,
        requests: List,
        actors_row: u32,
        pairs_row: u32,
        flags_word: u32,
        claims_word: u32,
        vertex_count_word: u32,
        vertex_capacity: u32,
        is_last_step: u32,
    }

    /// The table of contacts.
    struct ContactTable {
        first_word: u32,
        count: u32,
        crossings_row: u32,
    }

    /// The bones of a batch's pairs that have a contact.
    struct KnownBones {
        first_word: u32,
        first_pair: u32,
    }

    /// A subset of the pairs of clusters, and the contacts that earlier rounds have found.
    struct ContactRound {
        overlapping: List,
        known: KnownBones,
        least_sparsity: u32,
        end_sparsity: u32,
        marks_row: u32,
        mark_count: u32,
    }

    /// A subset of the items of a list.
    struct Round {
        first_bucket: u32,
        end_bucket: u32,
        flags: u32,
        wants_raised: u32,
    }

    /// What is noted of each crossing, and where.
    struct CrossTriangles {
        with_bones: List,
        known: KnownBones,
        witnesses_word: u32,
    }

    /// Whether the crossings come with their bones, and where they leave their marks.
    struct DescribeCrossings {
        has_bones: u32,
        marks_word: u32,
        mark_count: u32,
    }

    /// Where each pair finds its model's `RestCluster`s.
    struct Creases {
        tables_row: u32,
    }

    /// The points that may lie inside another actor.
    struct Points {
        points_row: u32,
        windings_word: u32,
    }

    /// The probes near actors.
    struct Probes {
        probes_row: u32,
        firsts_word: u32,
        first_task: u32,
        axes_row: u32,
    }

    /// What the last passes of a sweep are told.
    struct Sweep {
        slop: f32,
        pair_flags_word: u32,
        points_row: u32,
        windings_word: u32,
        lists_every_touch: u32,
    }

    /// The actors that are expanded whole.
    struct WholeActors {
        marks_word: u32,
        expands_clusters: u32,
        skips_levels: u32,
    }

    /// The points whose signed distance is asked.
    struct PointSets {
        sets_row: u32,
        points_row: u32,
        answers_row: u32,
        node_runs: List,
    }

    /// The hash table that finds a buried cluster.
    struct BuriedTable {
        first_word: u32,
        count: u32,
    }

    /// How far each side of each pair reaches past the other's faces.
    struct Sides {
        reaches_word: u32,
    }

    /// Where the passes for volumes find each pair's grids, and their tiles.
    struct Volumes {
        records_row: u32,
        axes_row: u32,
        is_second_round: u32,
        tiles: List,
    }

    /// A round of the search for the deepest point.
    struct Search {
        least_gain: f32,
        tolerance: f32,
        breaks_sets: u32,
        splits_left: u32,
        seeds: u32,
        unclassified: List,
        results: List,
        node_runs: List,
        table: BuriedTable,
    }

    /// The sums that give each pair's push.
    struct Curves {
        sums_word: u32,
        origins_row: u32,
        keys_crossings: u32,
        table: BuriedTable,
    }

    /// Where the passes of `fitted` leave its views.
    struct Fitting {
        fittings_word: u32,
        views_row: u32,
        tilts_row: u32,
    }

    /// Where the occlusion queries have been copied.
    struct OcclusionCounts {
        counts_word: u32,
        levels: u32,
        views: u32,
        pairs: u32,
    }

    /// The tiles that `fitted` is about to draw at one resolution.
    struct Look {
        counts: OcclusionCounts,
        fittings_word: u32,
        views_row: u32,
        watched: u32,
        first_tile: u32,
        end_tile: u32,
        tiles_per_page: u32,
        resolution: u32,
        atlas_pixels: u32,
        subpixels: u32,
        tile_draws_word: u32,
        page_draws_word: u32,
        first_vertex: u32,
    }

    /// Where the host's shaders find the verdicts.
    struct Verdicts {
        verdicts_word: u32,
    }
}

impl KnownBones {
    pub(crate) const NOT_NOTED: Self = Self {
        first_word: NONE,
        first_pair: 0,
    };
}

impl CrossTriangles {
    /// It only raises flags, and appends to its target if it has one.
    pub(crate) fn plain() -> Self {
        Self {
            with_bones: List::default(),
            known: KnownBones::NOT_NOTED,
            witnesses_word: NONE,
        }
    }
}

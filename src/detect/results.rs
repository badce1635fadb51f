//! Turns a frame's readback buffer into a report.

use std::ops::Range;
use std::time::Duration;

use super::compose::OutputRanges;
use super::frame::readback::{PastFrame, Readback};
use super::query::{cast, distance, results, sweep};
use super::resources::constants::{
    A_INSIDE_B, B_INSIDE_A, COLLIDING, DEPTH, DISTANCE, IMPACT, OVERFLOWED, POINTS_OVERFLOWED,
    SURFACES_CROSS,
};
use super::resources::lists::{Capacities, ListKind, ListSizes};
use super::resources::records::QueryResult;
use crate::gpu::Gpu;
use crate::report::{Pair, Report, StageTime, Verdict};

/// What it takes to read one frame's results.
pub(super) struct Expected {
    pub frame: PastFrame,
    pub outputs: OutputRanges,
    /// Each list, with its header's bytes.
    pub lists: Vec<(ListKind, Range<usize>)>,
    pub capacities: Capacities,
    pub stages: Vec<&'static str>,
    pub timestamps: Range<usize>,
}

impl Expected {
    /// The pairs, probes and times of the report.
    pub(super) fn report(&self, gpu: &Gpu, readback: Readback) -> Report {
        let Self { frame, outputs, .. } = self;
        let flags: Vec<u32> = readback.read(&outputs.flags);
        let (pair_flags, probe_flags) = flags.split_at(frame.pairs.len());
        let (probe_flags, point_flags) = probe_flags.split_at(frame.near_probes.len());
        let mut report = Report {
            signed_distances: outputs.signed_distances.read(readback, frame, point_flags),
            pairs: (0..)
                .zip(pair_flags)
                .map(|(index, &flags)| self.pair(index, flags))
                .collect(),
            stages: self.stage_times(gpu, readback),
            ..Report::default()
        };
        cast::read(readback, &outputs.hits, frame, probe_flags, &mut report);
        let results = readback.list(&outputs.results);
        if outputs.lists_every_touch {
            report.touches = sweep::read_every_touch(frame, &results);
        }
        self.read_results(readback, results, &mut report.pairs);
        if let Some(queries) = &outputs.queries {
            report.depth_images = queries.read(readback, &mut report.pairs);
        }
        if let Some(contacts) = &outputs.contacts {
            contacts.read(readback, frame, &mut report.pairs);
            report.crossings = contacts.read_every_crossing(readback, frame);
        }
        if let Some(overlaps) = &outputs.overlaps {
            overlaps.read(readback, frame, pair_flags, &mut report.pairs);
        }
        if frame.first_part_pair < report.pairs.len() {
            report.part_pairs = report.pairs.split_off(frame.first_part_pair);
        }
        report
    }

    /// Gives the pairs that have an answer their first touch, their distance and their depth.
    fn read_results(&self, readback: Readback, results: Vec<QueryResult>, pairs: &mut [Pair]) {
        let Self { frame, outputs, .. } = self;
        for (index, result) in results::winners(results, frame) {
            let pair = &mut pairs[index as usize];
            match (
                result.query,
                pair.verdict,
                &outputs.swept,
                &outputs.overlaps,
            ) {
                (IMPACT, Verdict::Colliding, Some(swept), _) => {
                    pair.impact = Some(sweep::read(readback, frame, swept, index, &result).into())
                }
                (DISTANCE, Verdict::Separate, ..) => {
                    pair.near = Some(distance::read(frame, index, &result).into())
                }
                (DEPTH, Verdict::Colliding, _, Some(overlaps)) => {
                    pair.penetration = overlaps.read_depth(readback, frame, &result).map(Box::new);
                }
                _ => {}
            }
        }
    }

    pub(super) fn teach(&self, readback: Readback, sizes: &mut ListSizes) {
        for (kind, header) in &self.lists {
            sizes.learn(*kind, readback.count(header), &self.capacities);
        }
    }

    fn pair(&self, index: u32, flags: u32) -> Pair {
        let [a, b] = self.frame.actors_of(index).map(|actor| actor.id);
        let has = |flag| flags & flag != 0;
        let has_lost_work = has(OVERFLOWED) || (has(POINTS_OVERFLOWED) && !has(SURFACES_CROSS));
        let verdict = match (has_lost_work, has(COLLIDING)) {
            (true, _) => Verdict::Untested,
            (false, true) => Verdict::Colliding,
            (false, false) => Verdict::Separate,
        };
        let mut inner = [(A_INSIDE_B, a), (B_INSIDE_A, b)].into_iter();
        let contained = inner
            .find(|&(flag, _)| has(flag) && !has(SURFACES_CROSS) && !has_lost_work)
            .map(|(_, id)| id);
        Pair {
            a,
            b,
            verdict,
            contained,
            contacts: Vec::new(),
            queries: Vec::new(),
            impact: None,
            near: None,
            penetration: None,
            overlap: None,
            buried_surface: None,
        }
    }

    fn stage_times(&self, gpu: &Gpu, readback: Readback) -> Vec<StageTime> {
        let ticks: Vec<u64> = readback.read(&self.timestamps);
        if ticks.is_empty() {
            return Vec::new();
        }
        let valid = u64::MAX >> (64 - gpu.timestamp_bits());
        let time = |ticks: u64| {
            Duration::from_nanos(
                ((ticks & valid) as f64 * f64::from(gpu.limits.timestamp_period)) as u64,
            )
        };
        let stage = |(&name, span): (&&'static str, &[u64])| {
            // The counter may wrap. A stage that seems to end before it starts took no time.
            let ticks = span[1].wrapping_sub(span[0]) & valid;
            StageTime {
                name,
                start: time(span[0]),
                duration: time(if ticks > valid / 2 { 0 } else { ticks }),
            }
        };
        self.stages
            .iter()
            .zip(ticks.windows(2))
            .map(stage)
            .collect()
    }
}

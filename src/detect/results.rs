//! Turns a frame's readback buffer into a report.
//!
//! The GPU appends in whatever order its invocations ran, so everything is sorted here.

use std::ops::Range;
use std::time::Duration;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};

use super::compose::Outputs;
use super::constants::*;
use super::lists::{Capacities, ListKind, ListSizes};
use super::program::{ListReadback, header_bytes};
use super::{ROW_BYTES, Row};
use crate::gpu::Gpu;
use crate::model::Model;
use crate::plan::broad_phase::NearProbe;
use crate::plan::frame::{FramePlan, PlannedPair};
use crate::report::{
    ActorId, Bone, Contact, Crossing, Hit, Pair, ProbeResult, QueryCounts, Report, StageTime,
    Verdict,
};

/// What `describe_crossings.comp` writes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct CrossingRecord {
    pair: u32,
    triangles: [u32; 2],
    unused: u32,
    ends: [PointOnBone; 2],
    normal: Vec3,
    length: f32,
}

/// What `cast_probes.comp` writes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct HitRecord {
    query: u32,
    triangle: u32,
    travel: f32,
    gap: f32,
    touch: PointOnBone,
    normal: Vec3,
    unused: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PointOnBone {
    point: Vec3,
    node: u32,
}

const _: () = assert!(size_of::<CrossingRecord>() == CROSSING_ROWS as usize * ROW_BYTES);
const _: () = assert!(size_of::<HitRecord>() == HIT_ROWS as usize * ROW_BYTES);

/// An actor as it was in that frame. It may have moved or gone since.
struct PastActor {
    id: ActorId,
    user_data: u64,
    model: Model,
    position: DVec3,
}

impl PastActor {
    fn bone(&self, node: u32) -> Bone {
        self.model.data.skeleton.bone(node as usize)
    }

    fn in_world(&self, point: Vec3) -> [f64; 3] {
        (self.position + point.as_dvec3()).into()
    }

    /// The model's index of a triangle that the shaders name by its cluster.
    fn source_triangle(&self, triangle: u32) -> u32 {
        let cluster = &self.model.data.tree.clusters[(triangle / CLUSTER_TRIANGLES) as usize];
        cluster.triangles[(triangle % CLUSTER_TRIANGLES) as usize].source
    }
}

/// What it takes to read one frame's results.
pub(super) struct Expected {
    actors: Vec<PastActor>,
    pairs: Vec<PlannedPair>,
    near_probes: Vec<NearProbe>,
    probe_count: usize,
    pub outputs: Outputs,
    pub lists: Vec<(ListKind, usize)>,
    pub capacities: Capacities,
    pub stages: Vec<&'static str>,
    pub timestamps: Range<usize>,
}

fn read<T: Pod>(bytes: &[u8], range: &Range<usize>) -> Vec<T> {
    bytemuck::pod_collect_to_vec(&bytes[range.clone()])
}

fn count_in(bytes: &[u8], header: &Range<usize>) -> usize {
    read::<Row>(bytes, header)
        .first()
        .map_or(0, |header| header[HEADER_COUNT as usize] as usize)
}

fn read_list<T: Pod>(bytes: &[u8], list: &ListReadback) -> Vec<T> {
    let filled = (count_in(bytes, &list.header) * size_of::<T>()).min(list.items.len());
    read(bytes, &(list.items.start..list.items.start + filled))
}

impl Expected {
    pub(super) fn new(plan: FramePlan, outputs: Outputs) -> Self {
        let past = plan.actors.iter().map(|actor| PastActor {
            id: actor.id,
            user_data: actor.user_data,
            model: actor.model.clone(),
            position: actor.position,
        });
        Self {
            actors: past.collect(),
            pairs: plan.pairs,
            near_probes: plan.near_probes,
            probe_count: plan.probe_count,
            outputs,
            lists: Vec::new(),
            capacities: Capacities::default(),
            stages: Vec::new(),
            timestamps: 0..0,
        }
    }

    /// The pairs, probes and times of the report.
    pub(super) fn report(&self, gpu: &Gpu, bytes: &[u8]) -> Report {
        let flags: Vec<u32> = read(bytes, &self.outputs.flags);
        let (pair_flags, probe_flags) = flags.split_at(self.pairs.len());
        let mut pairs = self.pairs(bytes, pair_flags);
        self.add_contacts(bytes, &mut pairs);
        Report {
            actors: self
                .actors
                .iter()
                .map(|actor| (actor.id, actor.user_data))
                .collect(),
            pairs,
            probes: self.probes(bytes, probe_flags),
            crossings: self.crossings(bytes),
            stages: self.stage_times(gpu, bytes),
            ..Report::default()
        }
    }

    pub(super) fn teach(&self, bytes: &[u8], sizes: &mut ListSizes) {
        for &(kind, place) in &self.lists {
            let count = count_in(bytes, &header_bytes(place));
            sizes.learn(kind, count, &self.capacities);
        }
    }

    fn actors_of(&self, pair: u32) -> [&PastActor; 2] {
        let pair = self.pairs[pair as usize];
        [&self.actors[pair.a], &self.actors[pair.b]]
    }

    fn pairs(&self, bytes: &[u8], flags: &[u32]) -> Vec<Pair> {
        let counts: Vec<[u32; 2]> = read(bytes, &self.outputs.counts);
        let views = self.outputs.views;
        let pair = |(index, &flags): (usize, &u32)| {
            let [a, b] = self.actors_of(index as u32).map(|actor| actor.id);
            let has = |flag| flags & flag != 0;
            let verdict = match (has(OVERFLOWED), has(COLLIDING)) {
                (true, _) => Verdict::Untested,
                (false, true) => Verdict::Colliding,
                (false, false) => Verdict::Separate,
            };
            let inner = [(A_INSIDE_B, a), (B_INSIDE_A, b)]
                .into_iter()
                .find(|&(flag, _)| has(flag) && has(COLLIDING));
            let queries = counts[index * views..][..views]
                .iter()
                .map(|&[a_to_b, b_to_a]| QueryCounts { a_to_b, b_to_a });
            Pair {
                a,
                b,
                verdict,
                contained: inner.map(|(_, id)| id),
                contacts: Vec::new(),
                queries: queries.collect(),
            }
        };
        flags.iter().enumerate().map(pair).collect()
    }

    fn add_contacts(&self, bytes: &[u8], pairs: &mut [Pair]) {
        let mut records: Vec<CrossingRecord> = read_list(bytes, &self.outputs.crossings.contacts);
        records.sort_unstable_by_key(|record| record.ends.map(|end| end.node));
        for CrossingRecord {
            pair,
            ends: [low, high],
            normal,
            ..
        } in records
        {
            let [a, b] = self.actors_of(pair);
            let pair = &mut pairs[pair as usize];
            if pair.verdict == Verdict::Colliding {
                pair.contacts.push(Contact {
                    point: a.in_world(low.point.midpoint(high.point)),
                    normal: normal.into(),
                    bone_a: a.bone(low.node),
                    bone_b: b.bone(high.node),
                });
            }
        }
    }

    fn crossings(&self, bytes: &[u8]) -> Vec<Crossing> {
        let records = read_list(bytes, &self.outputs.crossings.all).into_iter();
        let mut crossings: Vec<_> = records
            .map(
                |CrossingRecord {
                     pair,
                     triangles,
                     ends,
                     ..
                 }| {
                    let [a, b] = self.actors_of(pair);
                    Crossing {
                        actors: [a.id, b.id],
                        triangles: [
                            a.source_triangle(triangles[0]),
                            b.source_triangle(triangles[1]),
                        ],
                        nodes: ends.map(|end| end.node as usize),
                        ends: ends.map(|end| a.in_world(end.point)),
                    }
                },
            )
            .collect();
        crossings.sort_unstable_by_key(|crossing| (crossing.actors, crossing.triangles));
        crossings
    }

    fn probes(&self, bytes: &[u8], flags: &[u32]) -> Vec<ProbeResult> {
        let mut hits: Vec<HitRecord> = read_list(bytes, &self.outputs.hits);
        let near = |hit: &HitRecord| &self.near_probes[hit.query as usize];
        let distance = |hit: &HitRecord| near(hit).start + f64::from(hit.travel);
        // Neither number is negative, so their bits sort as they do.
        hits.sort_unstable_by_key(|hit| {
            (
                near(hit).probe,
                distance(hit).to_bits(),
                hit.gap.to_bits(),
                near(hit).actor,
                hit.triangle,
            )
        });
        hits.dedup_by_key(|hit| near(hit).probe);

        let mut results = vec![ProbeResult::Miss; self.probe_count];
        for hit in &hits {
            let actor = &self.actors[near(hit).actor];
            results[near(hit).probe] = ProbeResult::Hit(Hit {
                actor: actor.id,
                bone: actor.bone(hit.touch.node),
                distance: distance(hit),
                point: actor.in_world(hit.touch.point),
                normal: hit.normal.into(),
            });
        }
        for (near, _) in self
            .near_probes
            .iter()
            .zip(flags)
            .filter(|&(_, flags)| flags & OVERFLOWED != 0)
        {
            results[near.probe] = ProbeResult::Untested;
        }
        results
    }

    fn stage_times(&self, gpu: &Gpu, bytes: &[u8]) -> Vec<StageTime> {
        let ticks: Vec<u64> = read(bytes, &self.timestamps);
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

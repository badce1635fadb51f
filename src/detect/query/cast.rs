//! Ray and shape casts: where rays, spheres and capsules first touch a surface.

use glam::Vec3;

use crate::detect::bvh::descent::BatchBvh;
use crate::detect::frame::inputs::FrameInputs;
use crate::detect::frame::program::Program;
use crate::detect::frame::readback::{ListReadback, PastFrame, Readback};
use crate::detect::resources::arguments::Probes;
use crate::detect::resources::constants::OVERFLOWED;
use crate::detect::resources::items::ProbeNode;
use crate::detect::resources::kernels::{
    CAST_CAPSULES, CAST_PROBES, DESCEND_CAPSULES, DESCEND_PROBES, DESCRIBE_CAPSULE_HITS,
    DESCRIBE_HITS,
};
use crate::detect::resources::lists::ListKind;
use crate::detect::resources::records;
use crate::report::{Hit, ProbeResult, Report};

/// Finds each probe's first touch of each actor that it nears.
pub(crate) fn find(program: &mut Program, inputs: FrameInputs) -> ListReadback {
    let (plan, near_probes) = (inputs.plan, &inputs.plan.near_probes);
    let has_capsules = near_probes.iter().any(|near| near.half_axis != Vec3::ZERO);
    let axes = near_probes
        .iter()
        .filter(|_| has_capsules)
        .map(|near| near.half_axis.extend(0.0).to_array());
    let arguments = Probes {
        axes_row: program.upload(axes),
        probes_row: program.upload(near_probes.iter().map(|near| records::Probe {
            origin: near.origin,
            radius: near.radius,
            direction: near.direction,
            reach: near.length,
        })),
        firsts_word: program.zeroed_words(near_probes.len()),
        first_task: plan.pairs.len() as u32,
    };
    let (hits, readback) = program.list_for_cpu(ListKind::Hits);
    for batch in &inputs.batches.of_probes {
        let bvh = BatchBvh::refit(program, inputs, batch);
        let shapes = [
            (false, [&DESCEND_PROBES, &CAST_PROBES, &DESCRIBE_HITS]),
            (
                true,
                [&DESCEND_CAPSULES, &CAST_CAPSULES, &DESCRIBE_CAPSULE_HITS],
            ),
        ];
        for (are_capsules, [descend, touch, describe]) in shapes {
            let probes = (batch.tasks.clone())
                .filter(|&probe| (near_probes[probe].half_axis != Vec3::ZERO) == are_capsules);
            let roots = program.upload_list(probes.map(|probe| {
                let root = plan.actors[near_probes[probe].actor].bvh().root_index();
                let [member] = inputs.batches.probe_members[probe];
                ProbeNode {
                    task: (plan.pairs.len() + probe) as u32,
                    probe: probe as u32,
                    actor: member as u32,
                    node: root as u32,
                }
            }));
            if roots.capacity == 0 {
                continue;
            }
            program.stage("probes");
            let clusters = bvh.descend(program, descend, arguments, roots);
            program.stage("probes");
            let touches = program.refine(touch, arguments, clusters);
            program.fill(describe, arguments, touches, hits);
        }
    }
    readback
}

/// `flags` has a word for each probe near an actor.
pub(crate) fn read(
    readback: Readback,
    hits: &ListReadback,
    frame: &PastFrame,
    flags: &[u32],
    report: &mut Report,
) {
    let hits: Vec<records::Hit> = readback.list(hits);
    let near = |hit: &records::Hit| &frame.near_probes[hit.probe as usize];
    let distance = |hit: &records::Hit| near(hit).start + f64::from(hit.travel);
    // Neither number is negative, so their bits sort as they do.
    let key = |hit: &records::Hit| {
        (
            distance(hit).to_bits(),
            hit.gap.to_bits(),
            near(hit).actor,
            hit.triangle,
        )
    };
    let mut firsts: Vec<Option<&records::Hit>> = vec![None; frame.probe_count];
    for hit in &hits {
        let first = &mut firsts[near(hit).probe];
        if first.is_none_or(|first| key(hit) < key(first)) {
            *first = Some(hit);
        }
    }
    let describe = |hit: &records::Hit| {
        let actor = &frame.actors[near(hit).actor];
        Hit {
            actor: actor.id,
            bone: actor.bone(hit.joint),
            distance: distance(hit),
            point: actor.in_world(hit.point),
            normal: hit.normal.into(),
            spot: actor.spot(
                hit.triangle,
                [hit.barycentric_x, hit.barycentric_y],
                hit.in_bind,
                hit.joint,
            ),
        }
    };
    let result = |first: Option<_>| {
        first
            .map(describe)
            .map_or(ProbeResult::Miss, ProbeResult::Hit)
    };
    report.probes = firsts.into_iter().map(result).collect();
    for (near, flags) in frame.near_probes.iter().zip(flags) {
        if flags & OVERFLOWED != 0 {
            report.probes[near.probe] = ProbeResult::Untested;
        }
    }

    let is_listed = |hit: &&records::Hit| {
        near(hit).passes_through && report.probes[near(hit).probe] != ProbeResult::Untested
    };
    let mut passed = Vec::from_iter(hits.iter().filter(is_listed));
    passed.sort_unstable_by_key(|hit| (near(hit).probe, key(hit)));
    // Several clusters of one actor may tie.
    let mut seen = rustc_hash::FxHashSet::default();
    passed.retain(|hit| seen.insert(hit.probe));
    report.passed = passed
        .into_iter()
        .map(|hit| (near(hit).probe, describe(hit)))
        .unzip();
}

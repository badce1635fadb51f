//! Where rays and swept spheres first touch a surface.

use crate::detect::cull::bounds::start_batch;
use crate::detect::cull::descent::Descent;
use crate::detect::frame::cast::Cast;
use crate::detect::frame::program::Program;
use crate::detect::frame::readback::{ListReadback, PastFrame, Readback};
use crate::detect::resources::arguments::Probes;
use crate::detect::resources::constants::OVERFLOWED;
use crate::detect::resources::kernels::{CAST_PROBES, DESCEND_PROBES, DESCRIBE_HITS};
use crate::detect::resources::lists::ListKind;
use crate::detect::resources::records;
use crate::report::{Hit, ProbeResult};

/// Finds each probe's first touch of each actor that it nears.
pub(crate) fn cast(program: &mut Program, cast: Cast) -> ListReadback {
    let (plan, near_probes) = (cast.plan, &cast.plan.near_probes);
    let arguments = Probes {
        probes_row: program.upload(near_probes.iter().map(|near| records::Probe {
            origin: near.origin,
            radius: near.radius,
            direction: near.direction,
            reach: near.length,
        })),
        firsts_word: program.zeroed_words(near_probes.len()),
        first_subject: plan.pairs.len() as u32,
        is_last_step: 0,
    };
    let (hits, readback) = program.list_for_cpu(ListKind::Hits);
    for batch in &cast.batches.of_probes {
        start_batch(program, cast, batch);
        let roots = program.upload_list(batch.subjects.clone().map(|probe| {
            let root = plan.actors[near_probes[probe].actor]
                .model
                .data
                .tree
                .root_index();
            [
                plan.pairs.len() + probe,
                probe,
                cast.batches.probe_members[probe][0],
                root,
            ]
        }));
        program.stage("probes");
        let descent = Descent::of(cast, batch);
        let of_step = |is_last_step| Probes {
            is_last_step,
            ..arguments
        };
        let clusters = descent.run(program, &DESCEND_PROBES, of_step, roots);
        program.stage("probes");
        let touches = program.refine(&CAST_PROBES, arguments, clusters);
        program.fill(&DESCRIBE_HITS, arguments, touches, hits);
    }
    readback
}

/// `flags` has a word for each probe near an actor.
pub(crate) fn read(
    readback: Readback,
    hits: &ListReadback,
    frame: &PastFrame,
    flags: &[u32],
) -> Vec<ProbeResult> {
    let hits: Vec<records::Hit> = readback.list(hits);
    let near = |hit: &records::Hit| &frame.near_probes[hit.probe as usize];
    let distance = |hit: &records::Hit| near(hit).start + f64::from(hit.travel);
    // Neither number is negative, so their bits sort as they do.
    let rank = |hit: &records::Hit| {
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
        if first.is_none_or(|first| rank(hit) < rank(first)) {
            *first = Some(hit);
        }
    }
    let result = |hit: &records::Hit| {
        let actor = &frame.actors[near(hit).actor];
        ProbeResult::Hit(Hit {
            actor: actor.id,
            bone: actor.bone(hit.bone),
            distance: distance(hit),
            point: actor.in_world(hit.point),
            normal: hit.normal.into(),
        })
    };
    let mut results: Vec<_> = firsts
        .into_iter()
        .map(|first| first.map_or(ProbeResult::Miss, result))
        .collect();
    for (near, flags) in frame.near_probes.iter().zip(flags) {
        if flags & OVERFLOWED != 0 {
            results[near.probe] = ProbeResult::Untested;
        }
    }
    results
}

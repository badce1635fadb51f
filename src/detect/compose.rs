//! Puts a frame's passes in order. This is the place to start reading what the GPU does.

use std::ops::Range;

use super::bvh::descent::BatchBvh;
use super::bvh::skinning::skin_whole;
use super::frame::inputs::FrameInputs;
use super::frame::pass::Pass;
use super::frame::program::Program;
use super::frame::readback::ListReadback;
use super::frame::upload::upload_records;
use super::occlusion::queries::Queries;
use super::occlusion::target::DepthTarget;
use super::occlusion::{basic, fitted};
use super::query::coherence::{HintWords, Hints};
use super::query::contact::Contacts;
use super::query::contain::Containment;
use super::query::overlap::Overlaps;
use super::query::signed_distance::{self, SignedDistances};
use super::query::sweep::Swept;
use super::query::{cast, contain, creases, distance, intersect, sweep};
use super::resources::arguments::Verdicts;
use super::resources::kernels::RESOLVE;
use super::resources::lists::{Capacities, ListKind};
use super::resources::rows::WORD_BYTES;
use crate::report::Method;

/// No device asks more of the offset of a storage buffer.
const VERDICT_ALIGNMENT_WORDS: usize = 256 / WORD_BYTES;

/// Where a frame's results will be.
#[derive(Default)]
pub(super) struct OutputRanges {
    /// In the state table: a word for each actor's slot.
    pub verdicts_word: u32,
    /// In the readback buffer: a word for each pair, each probe near an actor, and each set of points.
    pub flags: Range<usize>,
    pub queries: Option<Queries>,
    pub contacts: Option<Contacts>,
    pub overlaps: Option<Overlaps>,
    pub signed_distances: SignedDistances,
    pub swept: Option<Swept>,
    pub results: ListReadback,
    pub lists_every_touch: bool,
    pub hits: ListReadback,
    pub hints: Option<HintWords>,
}

pub(super) fn compose<'a>(
    inputs: FrameInputs<'a>,
    capacities: Capacities,
    target: &'a DepthTarget,
    hints: &Hints,
) -> (Program<'a>, OutputRanges) {
    let FrameInputs {
        plan,
        roles,
        batches,
        settings,
        ..
    } = inputs;
    let scratch_rows = if settings.method == Method::Fitted {
        fitted::view_rows(plan.pairs.len())
    } else {
        0
    };
    let mut program = Program::new(capacities, batches.boxes, scratch_rows, roles.host_words);
    program.words = program.words.next_multiple_of(VERDICT_ALIGNMENT_WORDS);
    let verdicts_word = program.zeroed_words(plan.slot_count.max(1));
    let first_point_set = plan.pairs.len() + plan.near_probes.len();
    let tasks = first_point_set + plan.point_sets.len();
    program.push.flags_word = program.zeroed_words(tasks);
    let mut outputs = OutputRanges {
        verdicts_word,
        flags: program.read_words(program.push.flags_word, tasks),
        lists_every_touch: settings.for_scan.every_touch,
        ..OutputRanges::default()
    };
    let substeps_row = upload_records(&mut program, inputs);

    skin_whole(&mut program, inputs);
    if !plan.pairs.is_empty() {
        match settings.method {
            Method::Basic => {
                outputs.queries = Some(basic::test_pairs(&mut program, inputs, target))
            }
            Method::Fitted => {
                outputs.queries = Some(fitted::test_pairs(&mut program, inputs, target))
            }
            Method::Exact => test_exactly(&mut program, inputs, substeps_row, hints, &mut outputs),
        }
    }
    outputs.hits = cast::find(&mut program, inputs);
    outputs.signed_distances = signed_distance::find(&mut program, inputs, first_point_set);

    // The readback joins this wave: it copies the flags, which `RESOLVE` only reads.
    program.barrier();
    if inputs.is_for_host && !plan.pairs.is_empty() {
        program.stage("verdicts");
        program.run_times(&RESOLVE, Verdicts { verdicts_word }, plan.pairs.len());
    }

    if let Some(skipped) = &settings.diagnostics.skipped_kernel {
        let is_skipped =
            |pass: &Pass| matches!(pass, Pass::Compute(one) if one.kernel.label.contains(skipped));
        program.passes.retain(|pass| !is_skipped(pass));
    }
    (program, outputs)
}

/// Adds the passes of `exact` for every pair of the frame. Each query takes what it needs from an
/// earlier one, so none can come too soon.
fn test_exactly(
    program: &mut Program,
    inputs: FrameInputs,
    substeps_row: u32,
    hints: &Hints,
    outputs: &mut OutputRanges,
) {
    let hint_words = HintWords::new(program, inputs);
    let contacts = Contacts::new(program, inputs, hints, hint_words.as_ref());
    let containment = inputs
        .settings
        .containment
        .then(|| Containment::new(program));
    let creases = creases::upload(program, inputs);
    let overlaps = Overlaps::new(program, inputs);
    let (results, readback) = program.list_for_cpu(ListKind::Results);
    let swept = sweep::find(program, inputs, substeps_row, containment.as_ref(), results);
    for batch in &inputs.batches.of_pairs {
        let bvh = match containment.is_none() && inputs.plan.measured.is_empty() {
            true => BatchBvh::refit_for_pairing(program, inputs, batch),
            false => BatchBvh::refit(program, inputs, batch),
        };
        let intersected = match &contacts {
            Some(contacts) => intersect::find_contacts(program, bvh, contacts, creases),
            None => intersect::find_any(program, bvh, hints, hint_words.as_ref()),
        };
        let judged = contain::find(program, intersected, containment.as_ref());
        distance::find(program, &judged, &swept, results);
        if let Some(overlaps) = &overlaps {
            overlaps.find(program, &judged, results);
        }
    }
    (outputs.swept, outputs.hints) = (Some(swept), hint_words);
    (outputs.contacts, outputs.overlaps, outputs.results) = (contacts, overlaps, readback);
}

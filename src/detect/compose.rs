//! Puts a frame's passes in order. This is the place to start reading what the GPU does.

use std::ops::Range;

use super::bvh::bounds::start_batch;
use super::bvh::descent::Descent;
use super::bvh::pairs::{OVERLAPPING, root_pairs};
use super::bvh::skinning::skin_whole;
use super::frame::inputs::Cast;
use super::frame::program::{Pass, Program};
use super::frame::readback::ListReadback;
use super::frame::upload::upload_records;
use super::occlusion::queries::Queries;
use super::occlusion::target::DepthTarget;
use super::occlusion::{basic, fitted};
use super::query::contact::Contacts;
use super::query::contain::Containment;
use super::query::overlap::depth::Depths;
use super::query::overlap::push::Pushes;
use super::query::{cast, creases, distance, intersect, sweep};
use super::resources::arguments::Verdicts;
use super::resources::kernels::RESOLVE;
use super::resources::lists::{Capacities, ListKind};
use super::resources::rows::WORD_BYTES;
use crate::report::Method;

/// No device asks more of the offset of a storage buffer.
const VERDICT_ALIGNMENT_WORDS: usize = 256 / WORD_BYTES;

/// Where a frame's results will be.
#[derive(Default)]
pub(super) struct Outputs {
    /// In the state table: a word for each actor's slot.
    pub verdicts_word: u32,
    /// In the readback buffer: a word for each pair, and then for each probe near an actor.
    pub flags: Range<usize>,
    pub queries: Option<Queries>,
    pub contacts: Option<Contacts>,
    pub depths: Option<Depths>,
    /// Of the pairs that are in touch when their motion starts.
    pub first_pushes: Option<Pushes>,
    pub meetings: ListReadback,
    pub lists_every_touch: bool,
    pub hits: ListReadback,
}

pub(super) fn compose<'a>(
    cast: Cast<'a>,
    capacities: Capacities,
    target: &'a DepthTarget,
) -> (Program<'a>, Outputs) {
    let Cast {
        plan,
        roles,
        batches,
        settings,
        ..
    } = cast;
    let scratch_rows = if settings.method == Method::Fitted {
        fitted::view_rows(plan.pairs.len())
    } else {
        0
    };
    let mut program = Program::new(capacities, batches.boxes, scratch_rows, roles.host_words);
    program.words = program.words.next_multiple_of(VERDICT_ALIGNMENT_WORDS);
    let verdicts_word = program.zeroed_words(plan.slot_count.max(1));
    let subjects = plan.pairs.len() + plan.near_probes.len();
    program.push.flags_word = program.zeroed_words(subjects);
    let mut outputs = Outputs {
        verdicts_word,
        flags: program.read_words(program.push.flags_word, subjects),
        lists_every_touch: settings.diagnostics.every_touch,
        ..Outputs::default()
    };
    let legs_row = upload_records(&mut program, cast);

    skin_whole(&mut program, cast);
    if !plan.pairs.is_empty() {
        match settings.method {
            Method::Basic => outputs.queries = Some(basic::test_pairs(&mut program, cast, target)),
            Method::Fitted => {
                outputs.queries = Some(fitted::test_pairs(&mut program, cast, target))
            }
            Method::Exact => test_exactly(&mut program, cast, legs_row, &mut outputs),
        }
        program.stage("verdicts");
        program.run_times(&RESOLVE, Verdicts { verdicts_word }, plan.pairs.len());
    }
    outputs.hits = cast::cast(&mut program, cast);

    if let Some(skipped) = &settings.diagnostics.skipped_kernel {
        let is_skipped =
            |pass: &Pass| matches!(pass, Pass::Compute(one) if one.kernel.label.contains(skipped));
        program.passes.retain(|pass| !is_skipped(pass));
    }
    (program, outputs)
}

/// Adds the passes of `exact` for every pair of the frame.
fn test_exactly(program: &mut Program, cast: Cast, legs_row: u32, outputs: &mut Outputs) {
    let contacts = Contacts::new(program, cast.settings);
    let containment = cast.settings.containment.then(|| Containment::new(program));
    let creases = creases::upload(program, cast);
    let depths = Depths::new(program, cast);
    let (meetings, readback) = program.list_for_cpu(ListKind::Meetings);
    outputs.first_pushes = sweep::find(program, cast, legs_row, containment.as_ref(), meetings);
    for batch in &cast.batches.of_pairs {
        start_batch(program, cast, batch);
        let pairs = batch.subjects.clone().map(|pair| (pair, pair));
        let (roots, descent) = (root_pairs(program, cast, pairs), Descent::of(cast, batch));
        let parents = OVERLAPPING.find_parents(program, descent, roots);
        match &contacts {
            Some(contacts) => {
                intersect::find_with_contacts(program, cast.plan, contacts, creases, parents)
            }
            None => intersect::find_any(program, cast.plan, parents),
        }
        if let Some(containment) = &containment {
            containment.find(program, cast, batch, descent);
        }
        distance::find(program, cast, batch, descent, meetings);
        if let Some(depths) = &depths {
            depths.find(program, cast, batch, descent, meetings);
        }
    }
    (outputs.contacts, outputs.depths, outputs.meetings) = (contacts, depths, readback);
}

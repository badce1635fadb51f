//! Where surfaces cross: one crossing for each pair of bones, or every one.
//!
//! This is contact reduction: the crossings compete for the entries of a hash table, which has one for
//! each pair of bones. Only the winners are described. See `shaders/query/contact/table.glsl`.

use std::ops::Range;

use super::coherence::{HintWords, Hints};
use crate::detect::frame::contacts;
use crate::detect::frame::inputs::FrameInputs;
use crate::detect::frame::program::Program;
use crate::detect::frame::readback::{ListReadback, PastFrame, Readback};
use crate::detect::resources::arguments::{
    ContactRound, ContactTable, CrossTriangles, DescribeCrossings, KnownBones, List,
};
use crate::detect::resources::constants::KNOWN_WORDS;
use crate::detect::resources::kernels::{
    CROSS_TRIANGLES, DESCRIBE_CROSSINGS, FIND_BONES, GATHER_CONTACTS, REDUCE_CONTACTS,
};
use crate::detect::resources::lists::ListKind;
use crate::detect::resources::records;
use crate::report::{Crossing, Pair};

/// A frame's lists of crossings for the CPU.
pub(crate) struct Contacts {
    /// Words of the state table: the table, and then the bones that are known if the search goes in rounds.
    table: Range<usize>,
    known: Range<usize>,
    /// For those rounds, an earlier frame's marks. The winners leave new ones.
    rounds: Option<ContactRound>,
    describing: DescribeCrossings,
    reduced: Option<(List, ListReadback)>,
    every: Option<(List, ListReadback)>,
}

/// One batch's crossings, and the table in which they compete.
pub(crate) struct ContactReduction<'a> {
    contacts: &'a Contacts,
    crossings: List,
    bare_crossings: List,
    table: ContactTable,
    /// What its rounds have in common, if it goes in rounds.
    pub rounds: Option<ContactRound>,
}

impl Contacts {
    /// `None` if the frame asks for no crossing.
    pub(crate) fn new(
        program: &mut Program,
        inputs: FrameInputs,
        hints: &Hints,
        marks: Option<&HintWords>,
    ) -> Option<Self> {
        let FrameInputs {
            batches, settings, ..
        } = inputs;
        let reduced = settings
            .contacts
            .then(|| program.list_for_cpu(ListKind::Contacts));
        let every = (settings.crossings).then(|| program.list_for_cpu(ListKind::EveryCrossing));
        let table = match (&reduced, &every) {
            (None, None) => return None,
            (None, Some(_)) => 0,
            (Some(_), _) => (2 * program.capacities.of(ListKind::Crossings)).next_power_of_two(),
        };
        let pairs = batches.of_pairs.iter().map(|batch| batch.tasks.len());
        let known = marks.map_or(0, |_| KNOWN_WORDS as usize * pairs.fold(0, usize::max));
        let first = program.zeroed_words(table + known) as usize;
        Some(Self {
            table: first..first + table,
            known: first + table..first + table + known,
            rounds: marks.map(|_| {
                let (marks_row, mark_count) = hints.upload_marks(program);
                ContactRound {
                    marks_row,
                    mark_count,
                    ..ContactRound::default()
                }
            }),
            describing: DescribeCrossings {
                has_bones: 1,
                marks_word: marks.map_or(0, |marks| marks.first_word),
                mark_count: marks.map_or(0, |marks| marks.count),
            },
            reduced,
            every,
        })
    }

    pub(crate) fn start_reduction(
        &self,
        program: &mut Program,
        first_pair: usize,
    ) -> ContactReduction<'_> {
        if program.batches_started > 1 && !self.table.is_empty() {
            program.clear(self.table.start..self.known.end);
        }
        let crossings = program.list(ListKind::Crossings);
        let table = ContactTable {
            first_word: self.table.start as u32,
            count: self.table.len() as u32,
            crossings_row: crossings.first_row,
        };
        ContactReduction {
            contacts: self,
            crossings,
            bare_crossings: program.list(ListKind::BareCrossings),
            table,
            rounds: self.rounds.map(|rounds| ContactRound {
                known: KnownBones {
                    first_word: self.known.start as u32,
                    first_pair: first_pair as u32,
                },
                ..rounds
            }),
        }
    }

    /// Gives each pair that collides its contacts, sorted by bones.
    pub(crate) fn read(&self, readback: Readback, frame: &PastFrame, pairs: &mut [Pair]) {
        if let Some((_, list)) = &self.reduced {
            contacts::hand_out(frame, &readback.items(list), pairs);
        }
    }

    /// Every crossing, sorted by actors and triangles.
    pub(crate) fn read_every_crossing(
        &self,
        readback: Readback,
        frame: &PastFrame,
    ) -> Vec<Crossing> {
        let crossing = |record: records::QueryResult| {
            let [a, b] = frame.actors_of(record.task);
            Some(Crossing {
                actors: [a.id, b.id],
                triangles: [
                    a.source_triangle(record.triangle_a)?,
                    b.source_triangle(record.triangle_b)?,
                ],
                nodes: [a.joint(record.joint_a).node, b.joint(record.joint_b).node],
                ends: [record.start, record.end].map(|end| a.in_world(end)),
            })
        };
        let mut crossings: Vec<_> = records_of(readback, &self.every)
            .into_iter()
            .filter(|record| (record.task as usize) < frame.first_part_pair)
            .filter_map(crossing)
            .collect();
        crossings.sort_unstable_by_key(|crossing| (crossing.actors, crossing.triangles));
        crossings
    }
}

impl ContactReduction<'_> {
    /// Tests a round's pairs of triangles, and keeps those that cross.
    pub(crate) fn insert(&self, program: &mut Program, candidates: List) {
        let arguments = CrossTriangles {
            with_bones: (self.contacts.every.as_ref()).map_or(self.crossings, |_| List::default()),
            known: self
                .rounds
                .map_or(KnownBones::NOT_NOTED, |rounds| rounds.known),
            ..CrossTriangles::plain()
        };
        program.fill(&CROSS_TRIANGLES, arguments, candidates, self.bare_crossings);
    }

    /// Hands the CPU a crossing for each pair of bones of the batch, or every one.
    pub(crate) fn close(self, program: &mut Program) {
        program.stage("contacts");
        if let Some((every, _)) = &self.contacts.every {
            let arguments = DescribeCrossings::default();
            program.fill(&DESCRIBE_CROSSINGS, arguments, self.bare_crossings, *every);
        }
        if let Some((reduced, _)) = &self.contacts.reduced {
            program.fill(&FIND_BONES, (), self.bare_crossings, self.crossings);
            program.run(&REDUCE_CONTACTS, self.table, self.crossings);
            let winners = program.refine(&GATHER_CONTACTS, self.table, self.crossings);
            program.fill(
                &DESCRIBE_CROSSINGS,
                self.contacts.describing,
                winners,
                *reduced,
            );
        }
    }
}

fn records_of(
    readback: Readback,
    list: &Option<(List, ListReadback)>,
) -> Vec<records::QueryResult> {
    list.as_ref()
        .map_or(Vec::new(), |(_, list)| readback.list(list))
}

//! Where surfaces cross: one crossing for each pair of bones, or every one.
//!
//! This is contact reduction: the crossings compete for the entries of a hash table, which has one for
//! each pair of bones. Only the winners are described. See `shaders/query/contact/table.glsl`.

use std::ops::Range;

use crate::detect::frame::program::{Pass, Program};
use crate::detect::frame::readback::{ListReadback, PastFrame, Readback};
use crate::detect::frame::settings::Settings;
use crate::detect::resources::arguments::{ContactTable, CrossTriangles, DescribeCrossings, List};
use crate::detect::resources::kernels::{
    CROSS_TRIANGLES, DESCRIBE_CROSSINGS, FIND_BONES, GATHER_CONTACTS, REDUCE_CONTACTS,
};
use crate::detect::resources::lists::ListKind;
use crate::detect::resources::records;
use crate::report::{Contact, Crossing, Pair, Verdict};

/// A frame's lists of crossings for the CPU.
pub(crate) struct Contacts {
    /// Words of the state table.
    table: Range<usize>,
    reduced: Option<(List, ListReadback)>,
    every: Option<(List, ListReadback)>,
}

/// One batch's crossings, and the table in which they compete.
pub(crate) struct ContactReduction<'a> {
    contacts: &'a Contacts,
    crossings: List,
    pub table: ContactTable,
}

impl Contacts {
    /// `None` if the frame asks for no crossing.
    pub(crate) fn new(program: &mut Program, settings: &Settings) -> Option<Self> {
        let reduced = settings
            .contacts
            .then(|| program.list_for_cpu(ListKind::Contacts));
        let every = (settings.crossings).then(|| program.list_for_cpu(ListKind::EveryCrossing));
        let table = match (&reduced, &every) {
            (None, None) => return None,
            (None, Some(_)) => 0,
            (Some(_), _) => (2 * program.capacities.of(ListKind::Crossings)).next_power_of_two(),
        };
        let first = program.zeroed_words(table) as usize;
        Some(Self {
            table: first..first + table,
            reduced,
            every,
        })
    }

    pub(crate) fn wants_every_crossing(&self) -> bool {
        self.every.is_some()
    }

    pub(crate) fn start_reduction(&self, program: &mut Program) -> ContactReduction<'_> {
        if program.batches_started > 1 && !self.table.is_empty() {
            program.passes.push(Pass::Fill(self.table.clone(), 0));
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
            table,
        }
    }

    /// Gives each pair that collides its contacts, sorted by bones.
    pub(crate) fn read(&self, readback: Readback, frame: &PastFrame, pairs: &mut [Pair]) {
        let by_bones = |contact: &Contact| (contact.bone_a.node, contact.bone_b.node);
        for record in records_of(readback, &self.reduced) {
            let pair = &mut pairs[record.task as usize];
            if pair.verdict == Verdict::Colliding {
                let [bone_a, bone_b] = frame.bones(record.task, &record);
                pair.contacts.push(Contact {
                    point: frame.actors_of(record.task)[0]
                        .in_world(record.start.midpoint(record.end)),
                    normal: record.normal.into(),
                    bone_a,
                    bone_b,
                    spots: frame.spots(record.task, &record),
                });
            }
        }
        for pair in pairs {
            pair.contacts.sort_unstable_by_key(by_bones);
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
    /// Tests a round's pairs of triangles, and keeps a crossing for each pair of bones.
    pub(crate) fn insert(&self, program: &mut Program, candidates: List) {
        let Contacts { reduced, every, .. } = self.contacts;
        let arguments = CrossTriangles {
            lists_crossings: 1,
            with_bones: every.as_ref().map_or(self.crossings, |_| List::default()),
        };
        let without_bones = program.refine(&CROSS_TRIANGLES, arguments, candidates);
        program.stage("contacts");
        if let Some((every, _)) = every {
            let arguments = DescribeCrossings { has_bones: 0 };
            program.fill(&DESCRIBE_CROSSINGS, arguments, without_bones, *every);
        }
        if reduced.is_some() {
            program.fill(&FIND_BONES, (), without_bones, self.crossings);
            program.run(&REDUCE_CONTACTS, self.table, self.crossings);
        }
    }

    /// Hands the batch's contacts to the CPU.
    pub(crate) fn close(self, program: &mut Program) {
        if let Some((reduced, _)) = &self.contacts.reduced {
            let winners = program.refine(&GATHER_CONTACTS, self.table, self.crossings);
            let arguments = DescribeCrossings { has_bones: 1 };
            program.fill(&DESCRIBE_CROSSINGS, arguments, winners, *reduced);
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

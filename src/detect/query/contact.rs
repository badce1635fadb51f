//! Where surfaces cross: one crossing for each pair of bones, or every one.
//!
//! The crossings of a round compete for a seat in a hash table, which has one for each pair of bones.
//! Only the winners are described. See `shaders/mesh/contact_table.glsl`.

use std::ops::Range;

use crate::detect::frame::program::{Pass, Program};
use crate::detect::frame::readback::{ListReadback, PastFrame, Readback};
use crate::detect::frame::settings::Settings;
use crate::detect::resources::arguments::{CrossTriangles, DescribeCrossings, List, Seats};
use crate::detect::resources::kernels::{
    CROSS_TRIANGLES, DESCRIBE_CROSSINGS, ELECT_CONTACTS, GATHER_CONTACTS, NAME_BONES,
};
use crate::detect::resources::lists::ListKind;
use crate::detect::resources::records;
use crate::report::{Contact, Crossing, Pair, Verdict};

/// A frame's lists of crossings for the CPU.
pub(crate) struct Contacts {
    /// Words of the state table.
    seats: Range<usize>,
    elected: Option<(List, ListReadback)>,
    every: Option<(List, ListReadback)>,
}

/// One batch's crossings, and the table in which they compete.
pub(crate) struct Election<'a> {
    contacts: &'a Contacts,
    crossings: List,
    pub seats: Seats,
}

impl Contacts {
    /// `None` if the frame asks for no crossing.
    pub(crate) fn new(program: &mut Program, settings: &Settings) -> Option<Self> {
        let elected = settings
            .contacts
            .then(|| program.list_for_cpu(ListKind::Contacts));
        let every = (settings.crossings).then(|| program.list_for_cpu(ListKind::EveryCrossing));
        let seats = match (&elected, &every) {
            (None, None) => return None,
            (None, Some(_)) => 0,
            (Some(_), _) => (2 * program.capacities.of(ListKind::Crossings)).next_power_of_two(),
        };
        let first = program.zeroed_words(seats) as usize;
        Some(Self {
            seats: first..first + seats,
            elected,
            every,
        })
    }

    pub(crate) fn wants_every_crossing(&self) -> bool {
        self.every.is_some()
    }

    pub(crate) fn open_election(&self, program: &mut Program) -> Election<'_> {
        if program.batches_started > 1 && !self.seats.is_empty() {
            program.passes.push(Pass::Fill(self.seats.clone(), 0));
        }
        let crossings = program.list(ListKind::Crossings);
        let seats = Seats {
            first_word: self.seats.start as u32,
            count: self.seats.len() as u32,
            crossings_row: crossings.first_row,
        };
        Election {
            contacts: self,
            crossings,
            seats,
        }
    }

    /// Gives each pair that collides its contacts, sorted by bones.
    pub(crate) fn read(&self, readback: Readback, frame: &PastFrame, pairs: &mut [Pair]) {
        let by_bones = |contact: &Contact| (contact.bone_a.node, contact.bone_b.node);
        for record in records_of(readback, &self.elected) {
            let pair = &mut pairs[record.subject as usize];
            if pair.verdict == Verdict::Colliding {
                let [bone_a, bone_b] = frame.bones(record.subject, &record);
                pair.contacts.push(Contact {
                    point: frame.actors_of(record.subject)[0]
                        .in_world(record.start.midpoint(record.end)),
                    normal: record.normal.into(),
                    bone_a,
                    bone_b,
                    spots: frame.spots(record.subject, &record),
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
        let crossing = |record: records::Meeting| {
            let [a, b] = frame.actors_of(record.subject);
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
            .filter_map(crossing)
            .collect();
        crossings.sort_unstable_by_key(|crossing| (crossing.actors, crossing.triangles));
        crossings
    }
}

impl Election<'_> {
    /// Tests a round's pairs of triangles, and seats a crossing for each pair of bones.
    pub(crate) fn nominate(&self, program: &mut Program, candidates: List) {
        let Contacts { elected, every, .. } = self.contacts;
        let arguments = CrossTriangles {
            lists_crossings: 1,
            named: every.as_ref().map_or(self.crossings, |_| List::default()),
        };
        let unnamed = program.refine(&CROSS_TRIANGLES, arguments, candidates);
        program.stage("contacts");
        if let Some((every, _)) = every {
            let arguments = DescribeCrossings { are_named: 0 };
            program.fill(&DESCRIBE_CROSSINGS, arguments, unnamed, *every);
        }
        if elected.is_some() {
            program.fill(&NAME_BONES, (), unnamed, self.crossings);
            program.run(&ELECT_CONTACTS, self.seats, self.crossings);
        }
    }

    /// Hands the batch's contacts to the CPU.
    pub(crate) fn close(self, program: &mut Program) {
        if let Some((elected, _)) = &self.contacts.elected {
            let winners = program.refine(&GATHER_CONTACTS, self.seats, self.crossings);
            let arguments = DescribeCrossings { are_named: 1 };
            program.fill(&DESCRIBE_CROSSINGS, arguments, winners, *elected);
        }
    }
}

fn records_of(readback: Readback, list: &Option<(List, ListReadback)>) -> Vec<records::Meeting> {
    list.as_ref()
        .map_or(Vec::new(), |(_, list)| readback.list(list))
}

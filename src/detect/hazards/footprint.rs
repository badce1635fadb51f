//! What a pass may touch, from its SPIR-V and its push constants. Where those leave a doubt, it counts as a write.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use spirq::ty::{StructType, Type};

use crate::detect::frame::pass::{Dispatch, Pass};
use crate::detect::frame::program::Program;
use crate::detect::resources::arguments::List;
use crate::detect::resources::constants::{IN_MOTION, NONE, WITHIN_REACH};
use crate::detect::resources::kernels::{self, REFIT_CHILDREN, REFIT_CLUSTERS, Shader};
use crate::detect::resources::reflection::{AccessKind, Module, structs_in};
use crate::detect::resources::rows::WORD_BYTES;
use crate::detect::resources::tables::TableKind;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Place {
    /// All boxes, or all skinned vertices.
    Table(TableKind),
    /// The storage of a list, by its first row and its capacity.
    Items(u32, u32),
    /// An array of the frame table, by its first row.
    Rows(u32),
    /// Rows that are found through other records: each pair's keys, and the buried clusters, samples and tiles.
    Keys,
    Records,
    /// They follow the boxes in their table.
    Rims,
    /// Of the state table. An array that a shader is given stands for itself by its first word.
    Words(Range<usize>),
    /// Of the flags that start at this word, `OVERFLOWED` and the others.
    Overflows(u32),
    Verdicts(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Use {
    Read,
    Write,
    /// Atomics that give the same in any order: bits are set.
    Raise,
    /// Items are added to the list with this header, each in a place that an atomic has reserved.
    Append(u32),
}

pub(super) struct Footprint {
    pub label: &'static str,
    uses: Vec<(Place, Use)>,
}

impl Footprint {
    pub(super) fn of_readback(program: &Program) -> Self {
        let copied = (program.copies.iter())
            .map(|copy| copy.first_word..copy.first_word + copy.to.len() / WORD_BYTES);
        let flags = [Place::Overflows, Place::Verdicts].map(|bits| bits(program.push.flags_word));
        let places = copied.map(Place::Words).chain(flags);
        Self {
            label: "readback",
            uses: places.map(|place| (place, Use::Read)).collect(),
        }
    }

    pub(super) fn conflict_with(&self, other: &Self) -> Option<&Place> {
        // These two write the boxes of different actors, which no push constant shows.
        if [other.label, self.label]
            == [&REFIT_CHILDREN, &REFIT_CLUSTERS].map(|kernel| kernel.0.label)
        {
            return None;
        }
        let conflicts = |(place, own): &&(Place, Use)| {
            (other.uses.iter()).any(|(elsewhere, theirs)| {
                place.meets(elsewhere) && (own != theirs || *own == Use::Write)
            })
        };
        self.uses.iter().find(conflicts).map(|(place, _)| place)
    }
}

impl Place {
    fn meets(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Words(one), Self::Words(other)) => {
                one.start < other.end && other.start < one.end
            }
            (Self::Words(words), Self::Overflows(first) | Self::Verdicts(first))
            | (Self::Overflows(first) | Self::Verdicts(first), Self::Words(words)) => {
                words.contains(&(*first as usize))
            }
            _ => self == other,
        }
    }

    fn word(word: u32) -> Self {
        Self::Words(word as usize..word as usize + 1)
    }
}

pub(super) fn footprint_of(pass: &Pass) -> Option<Footprint> {
    match pass {
        Pass::Compute(dispatch) => Some(Footprint {
            label: dispatch.kernel.label,
            uses: EFFECTS[dispatch.kernel.label].in_dispatch(dispatch),
        }),
        Pass::Fill(words, _) => Some(Footprint {
            label: "fill",
            uses: vec![(Place::Words(words.clone()), Use::Write)],
        }),
        Pass::Stage(_) | Pass::Barrier | Pass::Draw(_) => None,
    }
}

static EFFECTS: LazyLock<BTreeMap<&str, Effects>> = LazyLock::new(|| {
    BTreeMap::from_iter(
        (kernels::ALL.iter()).map(|(shader, _)| (shader.label, Effects::of(shader))),
    )
});

/// What a kernel does, whatever it is given.
struct Effects {
    /// Its uses of the places that no push constant names.
    fixed: Vec<(Place, Use)>,
    /// It stores more to the frame table than the items that it appends.
    stores_rows: bool,
    requests: bool,
    counts_vertices: bool,
    of_overflows: Vec<Use>,
    of_verdicts: Vec<Use>,
    arguments: Option<StructType>,
}

impl Effects {
    fn of(shader: &Shader) -> Self {
        let (module, push) = (Module::parse(shader.code), &structs_in(shader.code)["Push"]);
        let member =
            |name: &str| (push.members.iter()).position(|one| one.name.as_deref() == Some(name));
        let readers_of = |name| module.readers_of_constant(member(name).unwrap());
        let is_in_variant = |function: &str| match function {
            "reach_of" | "shorten_reach" => shader.variant == WITHIN_REACH,
            "time_to_beat" => shader.variant == IN_MOTION,
            _ => true,
        };

        let has_any = |functions: &[&str]| {
            functions
                .iter()
                .any(|&one| module.has_function(one) && is_in_variant(one))
        };
        let reads_keys = module.callers_of("best_key").into_iter().any(is_in_variant);
        let makes_keys = has_any(&["pack_key", "key_of_crossing", "shorten_reach"]);
        let has_records = has_any(&[
            "load_buried",
            "find_buried",
            "store_buried",
            "load_sample",
            "store_verdict",
            "load_tile",
            "store_tile",
        ]);
        let reads = [
            (Place::Keys, reads_keys),
            (Place::Records, has_records),
            (Place::Rims, has_any(&["load_rim"])),
        ];
        let mut fixed = Vec::from_iter(
            reads
                .into_iter()
                .filter(|read| read.1)
                .map(|(place, _)| (place, Use::Read)),
        );
        let mut stores_rows = false;
        for access in module.table_accesses() {
            match (access.table, access.kind) {
                (TableKind::Geometry | TableKind::State, _)
                | (TableKind::Frame, AccessKind::Load) => {}
                (TableKind::Frame, _)
                    if access.function == "put_row" || !is_in_variant(access.function) => {}
                (TableKind::Frame, kind) => {
                    stores_rows |= kind == AccessKind::Store;
                    let is_key = kind == AccessKind::Atomic && makes_keys;
                    fixed.extend(is_key.then_some((Place::Keys, Use::Write)));
                    fixed.extend(
                        (has_records || (kind == AccessKind::Atomic && !is_key))
                            .then_some((Place::Records, Use::Write)),
                    );
                }
                (TableKind::Boxes, _) if access.function == "store_rim" => {
                    fixed.push((Place::Rims, Use::Write))
                }
                (table, AccessKind::Load) => fixed.push((Place::Table(table), Use::Read)),
                (table, _) => fixed.push((Place::Table(table), Use::Write)),
            }
        }

        let (mut of_overflows, mut of_verdicts) = (Vec::new(), Vec::new());
        for function in readers_of("flags_word") {
            match function {
                "raise" => {
                    let only_overflows =
                        |caller: &&str| ["reserve_for", "is_skinned_for"].contains(caller);
                    of_overflows.push(Use::Raise);
                    of_verdicts.extend(
                        (!module.callers_of("raise").iter().all(only_overflows))
                            .then_some(Use::Raise),
                    );
                }
                "is_first_to_raise" => of_verdicts.push(Use::Raise),
                "is_raised" if module.callers_of("is_raised") == ["main"] => {
                    of_verdicts.push(Use::Read)
                }
                _ => {
                    of_overflows.push(Use::Read);
                    of_verdicts.push(Use::Read);
                }
            }
        }
        Self {
            fixed,
            stores_rows,
            requests: !readers_of("requests").is_empty(),
            counts_vertices: !readers_of("vertex_count_word").is_empty(),
            of_overflows,
            of_verdicts,
            arguments: member("arguments")
                .and_then(|index| push.members[index].ty.as_struct().cloned()),
        }
    }

    fn in_dispatch(&self, dispatch: &Dispatch) -> Vec<(Place, Use)> {
        let (push, mut uses) = (dispatch.push, self.fixed.clone());
        let own_rows = if self.stores_rows {
            Use::Write
        } else {
            Use::Read
        };
        add_list(&mut uses, push.source, own_rows);
        add_list(&mut uses, push.target, Use::Append(push.target.header_word));
        if self.requests {
            add_list(
                &mut uses,
                push.requests,
                Use::Append(push.requests.header_word),
            );
            uses.push((Place::word(push.claims_word), Use::Raise));
        }
        if self.counts_vertices {
            let how = if dispatch.kernel.refits() {
                Use::Write
            } else {
                Use::Read
            };
            uses.push((Place::word(push.vertex_count_word), how));
        }
        uses.extend(
            self.of_overflows
                .iter()
                .map(|&how| (Place::Overflows(push.flags_word), how)),
        );
        uses.extend(
            self.of_verdicts
                .iter()
                .map(|&how| (Place::Verdicts(push.flags_word), how)),
        );
        if let Some(arguments) = &self.arguments {
            add_fields(&mut uses, arguments, &dispatch.arguments, own_rows);
        }
        uses
    }
}

/// No pass writes a list that the CPU has made.
fn add_list(uses: &mut Vec<(Place, Use)>, list: List, how: Use) {
    if list.header_word != NONE && list.capacity > 0 {
        uses.push((Place::Items(list.first_row, list.capacity), how));
        uses.push((Place::word(list.header_word), how));
    }
}

/// Each argument that names a place is a `List`, or ends in `_word` or `_row`.
fn add_fields(uses: &mut Vec<(Place, Use)>, kind: &StructType, bytes: &[u8], own_rows: Use) {
    if kind.name.as_deref() == Some("List") {
        return add_list(
            uses,
            bytemuck::pod_read_unaligned(&bytes[..size_of::<List>()]),
            Use::Write,
        );
    }
    for member in &kind.members {
        let (name, bytes) = (
            member.name.as_deref().unwrap(),
            &bytes[member.offset.unwrap()..],
        );
        let value: u32 = bytemuck::pod_read_unaligned(&bytes[..WORD_BYTES]);
        match &member.ty {
            Type::Struct(inner) => add_fields(uses, inner, bytes, own_rows),
            // The claims and the requests start their tables, so an argument of 0 has not been set.
            _ if value == NONE || value == 0 => {}
            _ if name.ends_with("_word") => uses.push((Place::word(value), Use::Write)),
            _ if name.ends_with("_row") => uses.push((Place::Rows(value), own_rows)),
            _ => {}
        }
    }
}

//! Reads compiled SPIR-V, for the tests that hold Rust's assumptions to the shaders themselves.

use std::collections::BTreeMap;

use spirq::ReflectConfig;
use spirq::ty::{StructType, Type};

use super::tables::TableKind;

// The numbers of the SPIR-V specification.
const HEADER_WORDS: usize = 5;
const OP_NAME: u32 = 5;
const OP_CONSTANT: u32 = 43;
const OP_FUNCTION: u32 = 54;
const OP_FUNCTION_CALL: u32 = 57;
const OP_VARIABLE: u32 = 59;
const OP_LOAD: u32 = 61;
const OP_STORE: u32 = 62;
const OP_ACCESS_CHAIN: u32 = 65;
pub(super) const OP_DECORATE: u32 = 71;
/// From `OpAtomicExchange` to `OpAtomicXor`.
const OP_ATOMICS: std::ops::RangeInclusive<u32> = 229..=242;
const BINDING: u32 = 33;
const PUSH_CONSTANT: u32 = 9;

/// Each struct in a shader's buffers and push constants, by name.
pub(crate) fn structs_in(code: &[u8]) -> BTreeMap<String, StructType> {
    fn visit(kind: &Type, found: &mut BTreeMap<String, StructType>) {
        if let Type::Struct(one) = kind {
            found.insert(one.name.clone().unwrap(), one.clone());
            (one.members.iter()).for_each(|member| visit(&member.ty, found));
        }
    }
    let words: Vec<u32> = bytemuck::pod_collect_to_vec(code);
    let entry_points = ReflectConfig::new()
        .spv(words)
        .ref_all_rscs(true)
        .reflect()
        .unwrap();
    let mut found = BTreeMap::new();
    (entry_points[0].vars.iter()).for_each(|variable| visit(variable.ty(), &mut found));
    found
}

pub(super) struct Instruction {
    pub opcode: u32,
    pub operands: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum AccessKind {
    Load,
    Store,
    Atomic,
}

pub(crate) struct TableAccess<'a> {
    pub table: TableKind,
    pub kind: AccessKind,
    /// The GLSL function that makes it.
    pub function: &'a str,
}

/// Shaders are compiled without optimisation, so a module has each function that `main` reaches, and no other.
pub(crate) struct Module(Vec<Instruction>);

impl Module {
    pub(crate) fn parse(code: &[u8]) -> Self {
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(code);
        let mut left = &words[HEADER_WORDS..];
        let instructions = std::iter::from_fn(|| {
            let own = left.split_off(..(left.first()? >> 16) as usize)?;
            Some(Instruction {
                opcode: own[0] & 0xffff,
                operands: own[1..].into(),
            })
        });
        Self(instructions.collect())
    }

    pub(super) fn operands_of(&self, opcode: u32) -> impl Iterator<Item = &[u32]> {
        operands_in(&self.0, opcode)
    }

    /// Each function, by its name in GLSL.
    pub(super) fn functions(&self) -> impl Iterator<Item = (&str, &[Instruction])> {
        let bodies = self.0.chunk_by(|_, next| next.opcode != OP_FUNCTION);
        (bodies.skip(1)).map(|body| (self.name_of(body[0].operands[1]), body))
    }

    pub(crate) fn has_function(&self, wanted: &str) -> bool {
        self.functions().any(|(name, _)| name == wanted)
    }

    pub(super) fn has_name(&self, wanted: &str) -> bool {
        self.operands_of(OP_NAME)
            .any(|name| text_of(name) == wanted)
    }

    pub(crate) fn callers_of(&self, wanted: &str) -> Vec<&str> {
        let callers = self.functions().filter(|(_, body)| {
            operands_in(body, OP_FUNCTION_CALL).any(|call| self.name_of(call[2]) == wanted)
        });
        callers.map(|(name, _)| name).collect()
    }

    /// The functions that read a member of the push constants, by its index.
    pub(crate) fn readers_of_constant(&self, member: usize) -> Vec<&str> {
        let mut variables = self.operands_of(OP_VARIABLE);
        let block = variables.find(|one| one[2] == PUSH_CONSTANT).unwrap()[1];
        let is_index = |id: u32| {
            (self.operands_of(OP_CONSTANT)).any(|constant| constant[1..] == [id, member as u32])
        };
        let readers = self.functions().filter(|(_, body)| {
            operands_in(body, OP_ACCESS_CHAIN).any(|chain| chain[2] == block && is_index(chain[3]))
        });
        readers.map(|(name, _)| name).collect()
    }

    /// Every load, store and atomic on a table, through its storage buffer or its texel buffer.
    pub(crate) fn table_accesses(&self) -> Vec<TableAccess<'_>> {
        // The readback buffer follows the tables' storage buffers, and their texel buffers follow that.
        let table_at =
            |binding: u32| TableKind::ALL.get(binding as usize % (TableKind::ALL.len() + 1));
        let bindings = self
            .operands_of(OP_DECORATE)
            .filter(|one| one[1] == BINDING);
        let mut pointers =
            BTreeMap::from_iter(bindings.filter_map(|one| Some((one[0], *table_at(one[2])?))));
        let mut accesses = Vec::new();
        for (function, body) in self.functions() {
            for Instruction { opcode, operands } in body {
                let (pointer, kind) = match *opcode {
                    OP_ACCESS_CHAIN => {
                        pointers.extend(
                            pointers
                                .get(&operands[2])
                                .map(|&table| (operands[1], table)),
                        );
                        continue;
                    }
                    OP_LOAD => (operands[2], AccessKind::Load),
                    OP_STORE => (operands[0], AccessKind::Store),
                    _ if OP_ATOMICS.contains(opcode) => (operands[2], AccessKind::Atomic),
                    _ => continue,
                };
                accesses.extend(pointers.get(&pointer).map(|&table| TableAccess {
                    table,
                    kind,
                    function,
                }));
            }
        }
        accesses
    }

    fn name_of(&self, id: u32) -> &str {
        text_of(
            self.operands_of(OP_NAME)
                .find(|name| name[0] == id)
                .unwrap(),
        )
    }
}

fn operands_in(instructions: &[Instruction], opcode: u32) -> impl Iterator<Item = &[u32]> {
    let found = instructions.iter().filter(move |one| one.opcode == opcode);
    found.map(|one| &one.operands[..])
}

/// What an `OpName` says, without a function's parameters.
fn text_of(name: &[u32]) -> &str {
    let signature = str::from_utf8(bytemuck::cast_slice(&name[1..])).unwrap();
    signature.split(['(', '\0']).next().unwrap()
}

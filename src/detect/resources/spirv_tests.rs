//! What a GPU's driver may get wrong and a software driver does not, checked in the compiled SPIR-V.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::kernels::{
    self, CULL_TRIANGLES, REFIT_CHILDREN, REFIT_SUBTREES, REFIT_TOP_LEVEL, SKIN_CLUSTERS,
};

// The numbers of the SPIR-V specification, and of its GLSL.std.450 instructions.
const HEADER_WORDS: usize = 5;
const OP_NAME: u32 = 5;
const OP_EXT_INST: u32 = 12;
const OP_FUNCTION: u32 = 54;
const OP_DECORATE: u32 = 71;
/// `OpFAdd`, `OpFSub`, `OpFMul`, `OpFDiv`, `OpVectorTimesScalar` and `OpMatrixTimesScalar`.
const OPS_THAT_ROUND: [u32; 6] = [129, 131, 133, 136, 142, 143];
/// From `OpVectorTimesMatrix` to `OpDot`. They may add their terms in any order.
const OPS_THAT_SUM: RangeInclusive<u32> = 144..=148;
const NO_CONTRACTION: u32 = 42;
const FMA: u32 = 50;

/// The functions whose results must agree to the last bit, wherever they are inlined.
const EXACT_FUNCTIONS: [&str; 6] = [
    "add_joint",
    "add_morph",
    "apply",
    "key_at",
    "turn_of",
    "unfused_cross",
];

struct Instruction {
    opcode: u32,
    operands: Vec<u32>,
}

struct Module(Vec<Instruction>);

impl Module {
    fn parse(code: &[u8]) -> Self {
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

    fn operands_of(&self, opcode: u32) -> impl Iterator<Item = &[u32]> {
        let found = self.0.iter().filter(move |one| one.opcode == opcode);
        found.map(|one| &one.operands[..])
    }

    /// Each function that `main` reaches, by its name in GLSL.
    fn functions(&self) -> impl Iterator<Item = (&str, &[Instruction])> {
        let bodies = self.0.chunk_by(|_, next| next.opcode != OP_FUNCTION);
        bodies.skip(1).map(|body| {
            let mut names = self.operands_of(OP_NAME);
            let name = names.find(|name| name[0] == body[0].operands[1]).unwrap();
            let signature = str::from_utf8(bytemuck::cast_slice(&name[1..])).unwrap();
            (signature.split(['(', '\0']).next().unwrap(), body)
        })
    }

    fn forbids_contraction(&self, instruction: &Instruction) -> bool {
        self.operands_of(OP_DECORATE)
            .any(|decoration| decoration == [instruction.operands[1], NO_CONTRACTION])
    }
}

fn modules() -> impl Iterator<Item = (&'static str, Module)> {
    (kernels::ALL.iter()).map(|(shader, _)| (shader.label, Module::parse(shader.code)))
}

#[test]
fn no_kernel_has_an_fma_which_precise_does_not_bind() {
    for (label, module) in modules() {
        let mut calls = module.operands_of(OP_EXT_INST);
        assert!(calls.all(|call| call[3] != FMA), "{label}");
    }
}

#[test]
fn a_driver_may_neither_fuse_nor_reorder_what_must_be_exact() {
    let mut checked = BTreeSet::new();
    for (label, module) in modules() {
        let functions = module.functions();
        for (name, body) in functions.filter(|(name, _)| EXACT_FUNCTIONS.contains(name)) {
            for step in body {
                assert!(!OPS_THAT_SUM.contains(&step.opcode), "{name} in {label}");
                if OPS_THAT_ROUND.contains(&step.opcode) {
                    assert!(module.forbids_contraction(step), "{name} in {label}");
                    checked.insert(name.to_owned());
                }
            }
        }
    }
    assert_eq!(Vec::from_iter(checked), EXACT_FUNCTIONS);
}

/// `load_cluster` reads a row of the cluster's box, which another invocation may be writing.
#[test]
fn the_kernels_that_write_boxes_do_not_load_skinned_clusters() {
    let calls = |code, wanted| (Module::parse(code).functions()).any(|(name, _)| name == wanted);
    assert!(calls(CULL_TRIANGLES.0.code, "load_cluster"));
    for kernel in [
        &SKIN_CLUSTERS,
        &REFIT_SUBTREES,
        &REFIT_CHILDREN,
        &REFIT_TOP_LEVEL,
    ] {
        let (code, label) = (kernel.0.code, kernel.0.label);
        assert!(calls(code, "store_box"), "{label}");
        assert!(!calls(code, "load_cluster"), "{label}");
    }
}

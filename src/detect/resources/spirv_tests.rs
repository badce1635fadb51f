//! What a GPU's driver may get wrong and a software driver does not, checked in the compiled SPIR-V.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::kernels::{
    self, CULL_TRIANGLES, REFIT_CHILDREN, REFIT_CLUSTERS, REFIT_TOP_LEVEL, SKIN_CLUSTERS,
};
use super::reflection::{AccessKind, Instruction, Module, OP_DECORATE};
use super::tables::TableKind;

// The numbers of the SPIR-V specification, and of its GLSL.std.450 instructions.
const OP_EXT_INST: u32 = 12;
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

fn forbids_contraction(module: &Module, instruction: &Instruction) -> bool {
    (module.operands_of(OP_DECORATE))
        .any(|decoration| decoration == [instruction.operands[1], NO_CONTRACTION])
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
                    assert!(forbids_contraction(&module, step), "{name} in {label}");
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
    let calls = |code, function| Module::parse(code).has_function(function);
    assert!(calls(CULL_TRIANGLES.0.code, "load_cluster"));
    for kernel in [
        &SKIN_CLUSTERS,
        &REFIT_CLUSTERS,
        &REFIT_CHILDREN,
        &REFIT_TOP_LEVEL,
    ] {
        let (code, label) = (kernel.0.code, kernel.0.label);
        assert!(calls(code, "store_box"), "{label}");
        assert!(!calls(code, "load_cluster"), "{label}");
    }
}

#[test]
fn each_kernel_is_listed_with_the_traits_of_its_shader() {
    use TableKind::{Boxes, ClusterVertices, Positions};
    for &(shader, _) in kernels::ALL {
        let (module, label) = (Module::parse(shader.code), shader.label);
        let refits = module.table_accesses().iter().any(|access| {
            access.kind != AccessKind::Load
                && matches!(access.table, Boxes | ClusterVertices | Positions)
                && access.function != "store_rim"
        });
        assert_eq!(shader.refits(), refits, "{label}");
        assert_eq!(shader.shares_items(), module.has_name("offered"), "{label}");
    }
}

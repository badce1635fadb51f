//! The kinds of work item that the CPU puts in lists. `shaders/resources/items.glsl` has them all, and explains them.

use super::layout::shared;

shared! {
    struct WorkgroupRange {
        owner: u32,
        first: u32,
        end: u32,
        side: u32,
    }

    struct ActorNode {
        actor: u32,
        node: u32,
    }

    struct NodePair {
        pair: u32,
        a: u32,
        b: u32,
    }

    struct PieceRange {
        pair: u32,
        flag: u32,
        first: u32,
        count: u32,
    }

    struct ProbeNode {
        task: u32,
        probe: u32,
        actor: u32,
        node: u32,
    }

    struct InnerNode {
        pair: u32,
        side: u32,
        flags: u32,
        node: u32,
    }
}

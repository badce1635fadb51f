#version 450
// The whole descent of a small batch in one step: pairs one leaf parent of a's with those below one of b's nodes.

#include "bvh/substep.glsl"

bool meet(uint task, uint a, uint b) {
    if (VARIANT == IN_MOTION) {
        Substep substep = load_substep(task);
        return meet_before(box_of_a(substep, a, BOUNDS_SLACK), box_of_b(substep, b), time_to_beat(substep), BOUNDS_SLACK);
    }
    Pair pair = load_pair(task);
    return overlap(shifted(load_box(pair.a, a), -pair.offset), load_box(pair.b, b));
}

void main() {
    NodePair item;
    if (!take_item(item) || !meet(item.pair, item.a, item.b)) return;
    Pair pair = load_pair(item.pair);
    Node above = load_node(pair.b, item.b);
    uint first = above.leaf_parents_row, end = first + above.leaf_parent_count;
    // An actor that is tested against itself needs each pair only once.
    if (pair.is_one_actor && pair.a.first_box == pair.b.first_box) first = max(first, load_node(pair.a, item.a).leaf_parents_row);
    for (uint row = first; row < end; row++) {
        uint other = load_leaf_parent(row).node;
        if (meet(item.pair, item.a, other)) append(NodePair(item.pair, item.a, other));
    }
}

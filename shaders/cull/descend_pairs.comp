#version 450
// Takes every pair of overlapping nodes one level down both trees.
// Items are (pair, a's node, b's, whether the contact of their limbs' bones is known).

#include "cull/step.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.x);
    Node node_a = load_node(pair.a, item.y), node_b = load_node(pair.b, item.z);
    Box boxes_b[TREE_WIDTH];
    [[unroll]] for (uint j = 0u; j < TREE_WIDTH; j++) {
        boxes_b[j] = j < node_b.child_count ? load_box(pair.b, node_b.first_child + j) : EMPTY_BOX;
    }

    // Bit 8i + j is for children i and j.
    uvec2 overlapping = uvec2(0u);
    uint paired_a = 0u, paired_b = 0u;
    for (uint i = 0u; i < node_a.child_count; i++) {
        Box box_a = shifted(load_box(pair.a, node_a.first_child + i), -pair.offset);
        uint mask = 0u;
        [[unroll]] for (uint j = 0u; j < TREE_WIDTH; j++) mask |= overlap(box_a, boxes_b[j]) ? 1u << j : 0u;
        // A node that is tested against itself needs each pair of children only once.
        if (pair.is_one_actor && item.y == item.z) mask &= ~0u << i;
        // Only a mixed triangle can give another pair of bones.
        if (item.w != 0u && (node_a.mixed_children & 1u << i) == 0u) mask &= node_b.mixed_children;
        paired_a |= mask == 0u ? 0u : 1u << i;
        paired_b |= mask;
        mask <<= 8u * (i % 4u);
        overlapping |= i < 4u ? uvec2(mask, 0u) : uvec2(0u, mask);
    }
    open_children(pair.a, node_a, paired_a);
    open_children(pair.b, node_b, paired_b);

    Run run = reserve_for(item.x, uint(bitCount(overlapping.x) + bitCount(overlapping.y)));
    while (overlapping != uvec2(0u)) {
        uint bit = overlapping.x != 0u ? pop_bit(overlapping.x) : 32u + pop_bit(overlapping.y);
        put(run, uvec4(item.x, node_a.first_child + bit / 8u, node_b.first_child + bit % 8u, item.w));
    }
}

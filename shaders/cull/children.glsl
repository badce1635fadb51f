// Pairs the children of two nodes.

#include "resources/kernel.glsl"

// A bit for each pair of children: 8i + j for a's child i and b's child j.
#define ChildPairs uvec2

uint count_of(ChildPairs pairs) { return uint(bitCount(pairs.x) + bitCount(pairs.y)); }

// Every pair of one of these of a's children with one of these of b's.
ChildPairs each_with_each(uint of_a, uint of_b) {
    // Multiplying spreads four bits out to the lowest bits of four bytes.
    return ((uvec2(of_a & 15u, of_a >> 4u) * 0x00204081u) & 0x01010101u) * of_b;
}

uint children_of_a(ChildPairs pairs) {
    pairs |= pairs >> 4u;
    pairs |= pairs >> 2u;
    pairs |= pairs >> 1u;
    uvec2 fours = ((pairs & 0x01010101u) * 0x01020408u) >> 24u;
    return fours.x | fours.y << 4u;
}

uint children_of_b(ChildPairs pairs) {
    uint any_row = pairs.x | pairs.y;
    any_row |= any_row >> 16u;
    return (any_row | any_row >> 8u) & 0xffu;
}

// Removes the lowest pair, and gives its two nodes.
uvec2 pop_pair(inout ChildPairs pairs, Node a, Node b) {
    uint bit = pairs.x != 0u ? pop_bit(pairs.x) : 32u + pop_bit(pairs.y);
    return uvec2(a.first_child + bit / 8u, b.first_child + bit % 8u);
}

ChildPairs overlapping_children(Pair pair, Node a, Node b) {
    Box boxes_b[TREE_WIDTH];
    [[unroll]] for (uint j = 0u; j < TREE_WIDTH; j++) {
        boxes_b[j] = j < b.child_count ? load_box(pair.b, b.first_child + j) : EMPTY_BOX;
    }
    ChildPairs pairs = ChildPairs(0u);
    for (uint i = 0u; i < a.child_count; i++) {
        Box box_a = shifted(load_box(pair.a, a.first_child + i), -pair.offset);
        uint mask = 0u;
        [[unroll]] for (uint j = 0u; j < TREE_WIDTH; j++) mask |= overlap(box_a, boxes_b[j]) ? 1u << j : 0u;
        // A node that is tested against itself needs each pair of children only once.
        if (pair.is_one_actor && a.first_child == b.first_child && a.child_count == b.child_count) mask &= ~0u << i;
        mask <<= 8u * (i % 4u);
        pairs |= i < 4u ? uvec2(mask, 0u) : uvec2(0u, mask);
    }
    return pairs;
}

// Appends (pair, a's child, b's, anything).
void append_children(uint pair, ChildPairs pairs, Node a, Node b, uint anything) {
    Run run = reserve_for(pair, count_of(pairs));
    while (pairs != ChildPairs(0u)) put(run, uvec4(pair, pop_pair(pairs, a, b), anything));
}

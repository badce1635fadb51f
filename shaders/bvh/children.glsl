// Pairs the children of two nodes: those that overlap or, in a variant, those that are within reach or meet in a substep.

#include "resources/kernel.glsl"
#include "bvh/substep.glsl"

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

ChildPairs with_row(ChildPairs pairs, uint child_of_a, uint of_b) {
    of_b <<= 8u * (child_of_a % 4u);
    return pairs | (child_of_a < 4u ? uvec2(of_b, 0u) : uvec2(0u, of_b));
}

ChildPairs children_within(Pair pair, Node a, Node b, float reach) {
    Box boxes_b[BVH_WIDTH];
    [[unroll]] for (uint j = 0u; j < BVH_WIDTH; j++) {
        boxes_b[j] = j < b.child_count ? load_box(pair.b, b.first_child + j) : EMPTY_BOX;
    }
    ChildPairs pairs = ChildPairs(0u);
    for (uint i = 0u; i < a.child_count; i++) {
        Box box_a = shifted(load_box(pair.a, a.first_child + i), -pair.offset);
        uint mask = 0u;
        [[unroll]] for (uint j = 0u; j < BVH_WIDTH; j++) {
            bool meet = VARIANT == WITHIN_REACH ? squared_gap(box_a, boxes_b[j]) <= reach * reach : overlap(box_a, boxes_b[j]);
            mask |= meet ? 1u << j : 0u;
        }
        // A node that is tested against itself needs each pair of children only once.
        if (pair.a.first_box + a.first_child == pair.b.first_box + b.first_child && pair.is_one_actor && a.child_count == b.child_count) mask &= ~0u << i;
        pairs = with_row(pairs, i, mask);
    }
    return pairs;
}

ChildPairs children_in_substep(Substep substep, Node a, Node b, float slack) {
    MovingBox boxes_b[BVH_WIDTH];
    [[unroll]] for (uint j = 0u; j < BVH_WIDTH; j++) {
        boxes_b[j] = j < b.child_count ? box_of_b(substep, b.first_child + j) : MovingBox(EMPTY_BOX, EMPTY_BOX);
    }
    float to_beat = time_to_beat(substep);
    ChildPairs pairs = ChildPairs(0u);
    for (uint i = to_beat > 0.0 ? 0u : a.child_count; i < a.child_count; i++) {
        MovingBox box_a = box_of_a(substep, a.first_child + i, slack);
        uint mask = 0u;
        [[unroll]] for (uint j = 0u; j < BVH_WIDTH; j++) mask |= meet_before(box_a, boxes_b[j], to_beat, slack) ? 1u << j : 0u;
        pairs = with_row(pairs, i, mask);
    }
    return pairs;
}

// With more `slack`, rounding keeps no fewer.
ChildPairs near_children(NodePair item, Node a, Node b, float slack) {
    if (VARIANT == IN_MOTION) return children_in_substep(load_substep(item.pair), a, b, slack);
    Pair pair = load_pair(item.pair);
    if (VARIANT != WITHIN_REACH) return children_within(pair, a, b, 0.0);
    // Each box holds some of its surface, so those come as near as the boxes' farthest corners.
    Box box_a = shifted(load_box(pair.a, item.a), -pair.offset), box_b = load_box(pair.b, item.b);
    float farthest = length(max(box_a.high - box_b.low, box_b.high - box_a.low));
    return children_within(pair, a, b, shorten_reach(pair, is_empty(box_a) || is_empty(box_b) ? HUGE : farthest));
}

// Asks for these children of a pair's two nodes to be expanded, at both ends of a substep.
void expand_children(uint task, Node a, uint of_a, Node b, uint of_b) {
    Pair pair = load_pair(task);
    request_expansion(pair.a, a.first_child, of_a);
    request_expansion(pair.b, b.first_child, of_b);
    if (VARIANT != IN_MOTION) return;
    pair = load_substep(task).end;
    request_expansion(pair.a, a.first_child, of_a);
    request_expansion(pair.b, b.first_child, of_b);
}

void append_clusters(uint pair, ChildPairs pairs, Node a, Node b, uint spared) {
    Run run = reserve_for(pair, count_of(pairs));
    while (pairs != ChildPairs(0u)) {
        uvec2 clusters = pop_pair(pairs, a, b);
        put(run, ClusterPair(pair, clusters.x, clusters.y, spared));
    }
}

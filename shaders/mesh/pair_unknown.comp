#version 450
// Pairs one round's share of the overlapping clusters of two parents, but for those that could only give a
// contact that is known. Items are (pair, a's node, b's).
// It appends (pair, a's cluster, b's, whether the contact of their own two bones is known).

#include "mesh/seats.glsl"

struct ContactRound {
    Seats seats;
    // One pair of clusters in 2 to the n has a rarity of at least n.
    uint least_rarity;
    uint end_rarity;
};
#define ARGUMENTS ContactRound

#include "cull/children.glsl"
#include "mesh/contact_table.glsl"

ChildPairs of_rarity(uvec2 parents, uint least) {
    ChildPairs pairs = ChildPairs(least == NONE ? 0u : ~0u);
    [[unroll]] for (uint n = 0u; n < MOST_RARITY; n++) {
        if (n < least) pairs &= ChildPairs(hash(uvec3(parents, 2u * n)), hash(uvec3(parents, 2u * n + 1u)));
    }
    return pairs;
}

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.x);
    Node a = load_node(pair.a, item.y), b = load_node(pair.b, item.z);
    ChildPairs pairs = children_within(pair, a, b, 0.0);
    pairs &= of_rarity(item.yz, arguments.least_rarity) & ~of_rarity(item.yz, arguments.end_rarity);

    // A parent in the trunk has clusters of several bones.
    bool has_bones = a.bone != NONE && b.bone != NONE;
    bool is_known = has_bones && holder_of(arguments.seats, uvec2(item.x, both_bones(a.bone, b.bone))) != NONE;
    // Only a mixed triangle can give another pair of bones.
    if (is_known) pairs &= ~each_with_each(~a.mixed_children & 0xffu, ~b.mixed_children & 0xffu);
    append_children(item.x, pairs, a, b, uint(is_known));
}

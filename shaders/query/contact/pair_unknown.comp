#version 450
// The last step of the descent, in a round of the search for contacts: pairs a random subset of the overlapping clusters
// of two leaf parents, but for those that could only give a contact that is known.

#include "query/contact/table_layout.glsl"

struct ContactRound {
    ContactTable table;
    // One pair of clusters in 2 to the n has a sparsity of at least n.
    uint least_sparsity;
    uint end_sparsity;
};
#define ARGUMENTS ContactRound

#include "bvh/children.glsl"
#include "query/contact/table.glsl"

ChildPairs of_sparsity(NodePair item, uint least) {
    ChildPairs pairs = ChildPairs(least == NONE ? 0u : ~0u);
    [[unroll]] for (uint n = 0u; n < MOST_SPARSITY; n++) {
        if (n < least) pairs &= ChildPairs(hash(uvec3(item.a, item.b, 2u * n)), hash(uvec3(item.a, item.b, 2u * n + 1u)));
    }
    return pairs;
}

void main() {
    NodePair item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.pair);
    Node a = load_node(pair.a, item.a), b = load_node(pair.b, item.b);
    ChildPairs pairs = children_within(pair, a, b, 0.0);
    pairs &= of_sparsity(item, arguments.least_sparsity) & ~of_sparsity(item, arguments.end_sparsity);

    // A leaf parent among the top-level nodes has clusters of several bones.
    bool has_bones = a.bone != NONE && b.bone != NONE;
    bool is_known = has_bones && find_crossing(arguments.table, uvec2(item.pair, both_bones(a.bone, b.bone))) != NONE;
    // Only a mixed triangle can give another pair of bones.
    if (is_known) pairs &= ~each_with_each(~a.mixed_children & 0xffu, ~b.mixed_children & 0xffu);
    append_clusters(item.pair, pairs, a, b, is_known);
}

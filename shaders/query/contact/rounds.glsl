// The search for contacts shares the pairs of clusters out into rounds, at random.

#include "query/contact/known_layout.glsl"
#include "resources/list.glsl"

struct ContactRound {
    // Two rows for each pair of leaf parents: the pair, and the pairs of its clusters that overlap.
    List overlapping;
    KnownBones known;
    // One pair of clusters in 2 to the n has a sparsity of at least n.
    uint least_sparsity;
    uint end_sparsity;
    // An earlier frame's marks, in `frame`: at least one word.
    uint marks_row;
    uint mark_count;
};
#define ARGUMENTS ContactRound

#include "bvh/children.glsl"

ChildPairs of_sparsity(NodePair item, uint least) {
    ChildPairs pairs = ChildPairs(least == NONE ? 0u : ~0u);
    [[unroll]] for (uint n = 0u; n < MOST_SPARSITY; n++) {
        if (n < least) pairs &= ChildPairs(hash(uvec3(item.a, item.b, 2u * n)), hash(uvec3(item.a, item.b, 2u * n + 1u)));
    }
    return pairs;
}

ChildPairs of_this_round(NodePair item) { return of_sparsity(item, arguments.least_sparsity) & ~of_sparsity(item, arguments.end_sparsity); }

uint overlapping_row(uint index) { return arguments.overlapping.first_row + 2u * index; }

#version 450
// Gives the CPU each crossing's segment, bones and normal.

struct DescribeCrossings {
    // Without this, the items' bones are not read.
    uint has_bones;
    // In `state`. A count of 0 is for a frame that leaves none.
    uint marks_word;
    uint mark_count;
};
#define ARGUMENTS DescribeCrossings

#include "query/contact/crossing.glsl"
#include "query/contact/marks.glsl"
#include "query/contact/table.glsl"

void mark(BoneCrossing item) {
    Pair pair = load_pair(item.pair);
    uvec2 clusters = uvec2(item.a, item.b) / CLUSTER_TRIANGLES;
    uvec2 parents = uvec2(leaf_parent_of(pair.a, clusters.x).node, leaf_parent_of(pair.b, clusters.y).node);
    uvec2 first_children = uvec2(load_node(pair.a, parents.x).first_child, load_node(pair.b, parents.y).first_child);
    atomicOr(state[arguments.marks_word + mark_index(pair, parents, arguments.mark_count)], mark_bit(clusters - first_children));
}

void main() {
    BoneCrossing item;
    if (!take_item(item)) return;
    bool is_marked = arguments.mark_count != 0u && (item.a & WAS_MIXED) == 0u;
    item.a &= ~WAS_MIXED;
    // Another pass may have rounded otherwise, and each pair of bones must keep its one contact.
    uvec2 bones = arguments.has_bones != 0u ? uvec2(item.bones >> 16u, item.bones & 0xffffu) : uvec2(NONE);
    report(describe_crossing(TrianglePair(item.pair, item.a, item.b), bones), target);
    if (is_marked) mark(item);
}

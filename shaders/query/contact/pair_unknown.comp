#version 450
// Starts a later round of the search for contacts: pairs its share of the clusters that overlap, but for those that could
// only give a contact that is known.

#include "query/contact/rounds.glsl"
#include "query/contact/known.glsl"

// What may still give a new pair of bones, once the two leaf parents' own bones have a contact.
struct Unknown {
    // The children whose mixed triangles may do so with any of the other side's.
    uint of_a, of_b;
    // Those that may where mixed triangles meet.
    ChildPairs both_mixed;
};

Unknown unknown_between(uint pair, LeafParent a, LeafParent b, uvec2 own_partners) {
    Unknown unknown = Unknown(children_with_unlisted_rivals(a), children_with_unlisted_rivals(b), ChildPairs(0u));
    [[unroll]] for (uint i = 0u; i < LISTED_RIVALS; i++) {
        uvec2 partners = partners_of(arguments.known, pair, rival_rank(a, i));
        unknown.of_a |= has(partners, own_rank(b)) ? 0u : children_with_rival(a, i);
        unknown.of_b |= has(own_partners, rival_rank(b, i)) ? 0u : children_with_rival(b, i);
        uint strangers = 0u;
        [[unroll]] for (uint j = 0u; j < LISTED_RIVALS; j++) strangers |= has(partners, rival_rank(b, j)) ? 0u : children_with_rival(b, j);
        unknown.both_mixed |= each_with_each(children_with_rival(a, i), strangers);
    }
    return unknown;
}

void main() {
    uint index;
    if (!take_index(index)) return;
    NodePair item;
    load_item(overlapping_row(index), item);
    Pair pair = load_pair(item.pair);
    Node a = load_node(pair.a, item.a), b = load_node(pair.b, item.b);
    LeafParent parent_a = load_leaf_parent(a.leaf_parents_row), parent_b = load_leaf_parent(b.leaf_parents_row);
    uvec2 own_partners = partners_of(arguments.known, item.pair, own_rank(parent_a));
    bool is_known = has(own_partners, own_rank(parent_b));
    Unknown unknown = unknown_between(item.pair, parent_a, parent_b, own_partners);

    ChildPairs pairs = frame_row(overlapping_row(index) + 1u).xy & of_this_round(item);
    if (is_known) pairs &= each_with_each(unknown.of_a, 0xffu) | each_with_each(0xffu, unknown.of_b) | unknown.both_mixed;
    Run run = reserve_for(item.pair, count_of(pairs));
    while (pairs != ChildPairs(0u)) {
        uvec2 clusters = pop_pair(pairs, a, b);
        uvec2 is_spared = (~uvec2(unknown.of_a, unknown.of_b) >> (clusters - uvec2(a.first_child, b.first_child))) & 1u;
        put(run, ClusterPair(item.pair, clusters.x, clusters.y, is_known ? UNMIXED | is_spared.x * MIXED_OF_A | is_spared.y * MIXED_OF_B : 0u));
    }
}

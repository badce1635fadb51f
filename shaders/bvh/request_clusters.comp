#version 450
// Asks for the overlapping clusters of two leaf parents to be skinned, and keeps the leaf parents that have any.

#include "bvh/children.glsl"

void main() {
    NodePair item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.pair);
    Node a = load_node(pair.a, item.a), b = load_node(pair.b, item.b);
    // All that `pair_clusters` keeps must have been skinned.
    ChildPairs pairs = near_children(item, a, b, 4.0 * BOUNDS_SLACK);
    expand_children(item.pair, a, children_of_a(pairs), b, children_of_b(pairs));
    if (pairs != ChildPairs(0u)) append(item);
}

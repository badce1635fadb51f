#version 450
// Asks for the overlapping clusters of two parents to be skinned, and keeps the parents that have any.
// Items are (pair, a's node, b's).

#include "cull/children.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.x);
    Node a = load_node(pair.a, item.y), b = load_node(pair.b, item.z);
    // All that `pair_clusters` keeps must have been skinned.
    ChildPairs pairs = meeting_children(item, a, b, 4.0 * BOUNDS_SLACK);
    open_children(item.x, a, children_of_a(pairs), b, children_of_b(pairs));
    if (pairs != ChildPairs(0u)) append(item);
}

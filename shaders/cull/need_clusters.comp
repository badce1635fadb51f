#version 450
// Asks for the overlapping clusters of two parents to be skinned, and keeps the parents that have any.
// Items are (pair, a's node, b's).

#include "cull/children.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.x);
    Node a = load_node(pair.a, item.y), b = load_node(pair.b, item.z);
    ChildPairs pairs = overlapping_children(pair, a, b);
    request_opening(pair.a, a.first_child, children_of_a(pairs));
    request_opening(pair.b, b.first_child, children_of_b(pairs));
    if (pairs != ChildPairs(0u)) append(item);
}

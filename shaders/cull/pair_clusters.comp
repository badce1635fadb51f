#version 450
// Pairs the overlapping clusters of two parents, and asks for them to be skinned.
// Items are (pair, a's node, b's), and so are those it appends.

#include "cull/children.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.x);
    Node a = load_node(pair.a, item.y), b = load_node(pair.b, item.z);
    ChildPairs pairs = overlapping_children(pair, a, b);
    request_opening(pair.a, a.first_child, children_of_a(pairs));
    request_opening(pair.b, b.first_child, children_of_b(pairs));

    Run run = reserve_for(item.x, count_of(pairs));
    while (pairs != ChildPairs(0u)) put(run, uvec4(item.x, pop_pair(pairs, a, b), 0u));
}

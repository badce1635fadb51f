#version 450
// Pairs the overlapping clusters of two parents, and asks for them to be skinned.
// Items are (pair, a's node, b's, whether the contact of their bones is known), and so are those it appends.

#include "cull/children.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.x);
    Node a = load_node(pair.a, item.y), b = load_node(pair.b, item.z);
    ChildPairs pairs = overlapping_children(pair, a, b);
    // Only a mixed triangle can give another pair of bones.
    if (item.w != 0u) pairs &= each_with_each(a.mixed_children, 0xffu) | each_with_each(0xffu, b.mixed_children);
    request_opening(pair.a, a.first_child, children_of_a(pairs));
    request_opening(pair.b, b.first_child, children_of_b(pairs));

    Run run = reserve_for(item.x, count_of(pairs));
    while (pairs != ChildPairs(0u)) put(run, uvec4(item.x, pop_pair(pairs, a, b), item.w));
}

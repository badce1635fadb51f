#version 450
// Pairs the clusters of two parents that still overlap once they are skinned.
// Items are (pair, a's node, b's), and so are those it appends.

#include "cull/children.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.x);
    Node a = load_node(pair.a, item.y), b = load_node(pair.b, item.z);
    append_children(item.x, meeting_children(item, a, b, BOUNDS_SLACK), a, b, 0u);
}

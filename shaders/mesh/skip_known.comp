#version 450
// Drops the pairs of nodes that could only give a contact that is known. Items are (pair, a's node, b's).
// It appends them with whether the contact of their own two bones is known.

#include "mesh/contact_table.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.x);
    Node a = load_node(pair.a, item.y), b = load_node(pair.b, item.z);
    bool is_known = a.bone != NONE && b.bone != NONE && holder_of(uvec2(item.x, both_bones(a.bone, b.bone))) != NONE;
    if (!is_known || (a.mixed_children | b.mixed_children) != 0u) append(uvec4(item.xyz, uint(is_known)));
}

#version 450
// Drops the pairs of clusters that could only give a contact that is known. Items are (pair, a's cluster, b's).
// It appends them with whether the contact of their own two bones is known.

#include "mesh/contact_table.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.x);
    uint bones = both_bones(load_node(pair.a, item.y).bone, load_node(pair.b, item.z).bone);
    bool is_known = holder_of(uvec2(item.x, bones)) != NONE;
    // Only a mixed triangle can give another pair of bones.
    uint mixed = load_cluster(pair.a, item.y).mixed_triangles | load_cluster(pair.b, item.z).mixed_triangles;
    if (!is_known || mixed != 0u) append(uvec4(item.xyz, uint(is_known)));
}

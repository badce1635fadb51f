#version 450
// Adds the overlap of two skinned clusters to their pair's region. Items are (pair, a's cluster, b's).

#include "depth/fitting/region.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.x);
    grow_region(item.x, box_intersection(load_box(pair.a, item.y), shifted(load_box(pair.b, item.z), pair.offset)));
}

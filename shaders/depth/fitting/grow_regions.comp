#version 450
// Adds the overlap of two skinned clusters to their pair's region, and keeps them if they have one.
// Items are (pair, a's cluster, b's).

#include "depth/fitting/region.glsl"
#include "depth/fitting/overlap.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Box both = overlap_of(item);
    if (any(greaterThan(both.low, both.high))) return;
    grow_region(item.x, both);
    append(item);
}

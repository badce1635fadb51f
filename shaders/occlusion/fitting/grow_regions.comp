#version 450
// Adds the overlap of two skinned clusters to their pair's region, and keeps them if they have one.

#include "occlusion/fitting/region.glsl"
#include "occlusion/fitting/overlap.glsl"

void main() {
    ClusterPair item;
    if (!take_item(item)) return;
    Box both = overlap_of(item);
    if (any(greaterThan(both.low, both.high))) return;
    grow_region(item.pair, both);
    append(item);
}

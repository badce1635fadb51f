#version 450
// Measures triangle against triangle. Items are (pair, a's triangle, b's). It appends those that may be
// their pair's nearest, with their rank.

#include "mesh/distance/approach.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.x);
    uint rank = rank_of(sqrt(nearest_between(load_triangle_pair(pair, item)).squared_gap), uvec3(item.yz, 0u));
    if (rank <= atomicMin(frame[pair.ranks_row][HOW_NEAR], rank)) append(uvec4(item.xyz, rank));
}

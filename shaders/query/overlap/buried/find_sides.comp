#version 450
// Finds on which side of the other actor's faces each region lies, if that actor has no inside.

#include "query/overlap/buried/sides.glsl"
#include "query/point/side.glsl"

void main() {
    RegionSeed seed;
    if (!take_item(seed)) return;
    BuriedCluster buried = load_buried(seed.row);
    Pair pair = pair_of(buried);
    if (!is_surface_only(pair.b)) return;
    vec3 point = xyz(skinned_row(load_cluster(pair.a, buried.node), seed.vertex)) - pair.offset;
    bool is_whole = true;
    // A search that gives up has seen hundreds of clusters that lie about as near, and its triangle will do.
    Nearest nearest = find_nearest(pair.b, point, HUGE, 0.0, is_whole);
    if (nearest.triangle == NONE) return;
    for (uint in_front = 0u; in_front < (is_part(pair.b) ? 2u : 1u); in_front++) {
        if (!is_squarely_behind(side_of(pair.b, point, nearest.triangle, in_front != 0u ? -1.0 : 1.0, is_whole))) continue;
        atomicMax(state[reach_word(buried, in_front != 0u)], floatBitsToUint(nearest.squared_gap));
        if (in_front != 0u) atomicOr(BURIED_FIELD(seed.row, IN_FRONT), seed.set);
        else atomicOr(BURIED_FIELD(seed.row, WHOLE), seed.set);
    }
    if (!is_whole) raise(seed.pair, OVERFLOWED);
}

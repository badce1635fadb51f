#version 450
// The inside test for each region of the buried surface.

#include "query/overlap/buried/clusters.glsl"
#include "query/point/inside.glsl"

void main() {
    RegionSeed seed;
    if (!take_item(seed)) return;
    BuriedCluster buried = load_buried(seed.row);
    Pair pair = pair_of(buried);
    if (is_surface_only(pair.b)) return;
    Cluster cluster = load_cluster(pair.a, buried.node);
    vec3 point = xyz(skinned_row(cluster, seed.vertex));
    Box own = load_box(pair.a, buried.node);
    bool is_whole = true;
    Winding winding = winding_at(pair.b, point - pair.offset, length(max(own.high - point, point - own.low)), buried.groups, is_whole);

    // The surface at one half, which closes a wide opening, is no triangle and cuts none.
    bool is_in_doubt = !is_whole || abs(abs(winding.number) - 0.5) < winding.drift;
    bool is_buried = is_whole && says_inside(fixed_winding(winding.number));
    Box box = is_in_doubt ? own : Box(point, point);
    for (uint index = is_buried ? 0u : cluster.vertex_count; index < cluster.vertex_count; index++) {
        uvec4 vertex = skinned_row(cluster, index);
        if ((vertex.w & seed.set) != 0u) box = including(box, xyz(vertex));
    }
    if (is_in_doubt) atomicOr(BURIED_FIELD(seed.row, FLAGS), MEETS_OPENING | IS_IN_DOUBT);
    if (is_buried) atomicOr(BURIED_FIELD(seed.row, WHOLE), seed.set);
    if (is_buried || is_in_doubt) grow_buried_box(seed.row, with_slack(box));
}

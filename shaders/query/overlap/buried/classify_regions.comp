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
    bool is_whole = true;
    bool is_buried = is_inside(pair.b, point - pair.offset, buried.groups, is_whole);
    if (is_whole && !is_buried) return;

    Box box = Box(point, point);
    for (uint index = 0u; index < cluster.vertex_count; index++) {
        uvec4 vertex = skinned_row(cluster, index);
        if ((vertex.w & seed.set) != 0u) box = including(box, xyz(vertex));
    }
    grow_buried_box(seed.row, with_slack(box));
    // A region that is too much for one invocation counts as cut, which leaves it to each measure's own test.
    if (is_whole) atomicOr(BURIED_FIELD(seed.row, WHOLE), seed.set);
    else atomicOr(BURIED_FIELD(seed.row, CUT), seed.set);
    if (!is_whole) atomicOr(BURIED_FIELD(seed.row, FLAGS), MEETS_OPENING);
}

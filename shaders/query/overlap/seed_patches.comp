#version 450
// Starts the branch and bound: makes a patch of each cluster that may be buried in the other actor.

#include "query/overlap/patches.glsl"
#include "query/contain/winding_number.glsl"

const uint FIRST_WAVE_PERIOD = 8u;

void main() {
    InnerNode item;
    if (!take_item(item) || (hash(uvec3(item.side, item.node, 0u)) % FIRST_WAVE_PERIOD == 0u) != (arguments.is_first_wave != 0u)) return;
    Pair pair = turned(load_pair(item.pair), item.side != 0u);
    Cluster cluster = load_cluster(pair.a, item.node);
    if (!is_skinned_for(item.pair, cluster)) return;
    uint set = cluster.surface_triangles;
    if (!is_surface_only(pair.b)) {
        if (groups_around(pair.b, shifted(load_box(pair.a, item.node), -pair.offset)) == 0u) return;
        set &= triangles_within(cluster, slabs_of(shifted(load_box(pair.b, item.outer_root), pair.offset)));
    }
    if (set != 0u) append(Patch(item.pair, item.side * IS_OF_B | item.node * CLUSTER_TRIANGLES, set, 0u));
}

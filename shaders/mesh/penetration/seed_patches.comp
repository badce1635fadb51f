#version 450
// Makes a patch of each cluster that may be buried in the other actor. Items are as `descend_buried` left them.

#include "mesh/penetration/patches.glsl"
#include "mesh/walls.glsl"

const uint SCOUT_RARITY = 8u;

void main() {
    uvec4 item;
    if (!take_item(item) || (hash(uvec3(item.yw, 0u)) % SCOUT_RARITY == 0u) != (arguments.scouts != 0u)) return;
    Pair pair = turned(load_pair(item.x), item.y != 0u);
    Cluster cluster = load_cluster(pair.a, item.w);
    if (!is_skinned_for(item.x, cluster)) return;
    uint set = cluster.surface_triangles;
    if (!is_surface_only(pair.b)) {
        if (groups_around(pair.b, shifted(load_box(pair.a, item.w), -pair.offset)) == 0u) return;
        set &= triangles_within(cluster, slabs_of(shifted(load_box(pair.b, item.z), pair.offset)));
    }
    if (set != 0u) append(uvec4(item.x, item.y * IS_OF_B | item.w * CLUSTER_TRIANGLES, set, 0u));
}

#version 450
// Finds whether each `Sounding` lies inside the other actor. If so, it may be its pair's deepest.

#include "mesh/penetration/patches.glsl"
#include "mesh/walls.glsl"

struct Query {
    vec3 point;
    uint groups;
};

float urgency(Actor actor, uint node, Query query) { return adds_to_winding(actor, node, query.point, query.groups) ? 0.0 : HUGE; }

#include "mesh/penetration/walk.glsl"

void main() {
    uint index;
    if (!take_index(index)) return;
    Sounding sounding = load_sounding(index);
    Pair pair = pair_of(sounding.item);
    Query query = Query(sounding.point, groups_around(pair.b, Box(sounding.point, sounding.point)));

    uint winding = 0u, clusters = 0u;
    bool is_skinned = true;
    Walk walk = start_walk(pair.b);
    if (query.groups == 0u) walk.left = uvec4(0u);
    for (; walk.left != uvec4(0u) && clusters < MOST_CLUSTERS; clusters++) {
        uint node = next_cluster(walk, pair.b, query);
        Cluster cluster = load_cluster(pair.b, node == NONE ? pair.b.root : node);
        is_skinned = is_skinned && (node == NONE || cluster.first_vertex != NONE);
        if (node != NONE && is_skinned) winding += winding_of(cluster, query.point, query.groups);
    }
    if (walk.left != uvec4(0u) || !is_skinned) raise(sounding.item.x, OVERFLOWED);

    bool is_inside = says_inside(winding);
    uint rank = is_inside ? rank_of(sounding.depth, sounding.item.yzw) : 0u;
    if (is_inside) atomicMax(frame[pair.ranks_row][HOW_DEEP], rank);
    store_verdict(source.first_row + index * SOUNDING_ROWS, is_inside ? sounding.depth : -sounding.depth, rank);
}

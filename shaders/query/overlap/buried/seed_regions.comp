#version 450
// Flood fill: finds the regions of a cluster's uncut triangles, and appends a vertex of each to answer for it.
// The corners that only cut triangles have answer for themselves.

#include "query/overlap/buried/clusters.glsl"

// Grows a set by the triangles among some that share a vertex with it, until there are no more.
uint flood(Cluster cluster, uint set, uint among) {
    for (uint before = 0u; set != before && set != among;) {
        before = set;
        for (uint index = 0u; index < cluster.vertex_count; index++) {
            uint triangles = skinned_row(cluster, index).w & among;
            set |= (triangles & set) != 0u ? triangles : 0u;
        }
    }
    return set;
}

void main() {
    uint row;
    BuriedCluster buried;
    if (!take_buried(row, buried)) return;
    Pair pair = pair_of(buried);
    // Without an inside, the search for depth cannot rely on regions.
    bool by_sides = is_surface_only(pair.b);
    if (by_sides && (buried.flags & (FOR_LISTING | BURIED_ON_NEARER_SIDE)) == 0u) return;
    Cluster cluster = load_cluster(pair.a, buried.node);
    uint tested = is_surface_only(pair.a) ? cluster.surface_triangles : ~0u, left = tested & ~buried.cut;
    // Near an opening, some vertex must find out whether the cluster is in doubt.
    bool is_open = (buried.groups & load_node(pair.b, pair.b.root).open_groups) != 0u;
    Box outer = is_open || by_sides ? EVERYWHERE : shifted(load_box(pair.b, pair.b.root), pair.offset);
    for (uint index = 0u; index < cluster.vertex_count; index++) {
        uvec4 vertex = skinned_row(cluster, index);
        uint set = flood(cluster, vertex.w & left, left);
        left &= ~set;
        Box point = Box(xyz(vertex), xyz(vertex));
        bool is_lone = (vertex.w & tested) != 0u && (vertex.w & tested & ~buried.cut) == 0u;
        // The nearer side is chosen by how far the vertices reach, so all of them are asked.
        bool is_asked = (buried.flags & BURIED_ON_NEARER_SIDE) != 0u && (vertex.w & tested) != 0u;
        bool would_grow_box = is_asked || (is_lone && (by_sides || !overlap(point, buried.box)));
        if ((set != 0u || would_grow_box || (is_open && index == 0u)) && overlap(point, outer)) append(RegionSeed(buried.pair, row, index, set));
    }
}

#version 450
// Flood fill: finds the regions of a cluster's uncut triangles, and appends a vertex of each to answer for it.
// The corners that only cut triangles have answer for themselves.

#include "query/overlap/buried/clusters.glsl"

// As a share of half the size of the box around a cluster's curves.
const float NEAR_CURVES = 0.5;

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
    Box outer = by_sides ? EVERYWHERE : shifted(load_box(pair.b, pair.b.root), pair.offset);
    // To take a corner near the curves for buried costs less than to test it.
    Box near_curves = is_empty(buried.box) || by_sides ? EMPTY_BOX : widened(buried.box, vec3(NEAR_CURVES * largest(half_size_of(buried.box))));
    // The nearer side is chosen by how far the vertices reach, so all of them are asked.
    bool asks_all = (buried.flags & BURIED_ON_NEARER_SIDE) != 0u;
    Box box = buried.box;
    for (uint index = 0u; index < cluster.vertex_count; index++) {
        uvec4 vertex = skinned_row(cluster, index);
        uint set = flood(cluster, vertex.w & left, left);
        left &= ~set;
        Box point = Box(xyz(vertex), xyz(vertex));
        bool is_lone = (vertex.w & tested) != 0u && (asks_all || (vertex.w & tested & ~buried.cut) == 0u);
        if (is_lone && overlap(point, near_curves)) box = box_union(box, with_slack(point));
        else if ((set != 0u || is_lone) && overlap(point, outer)) append(RegionSeed(buried.pair, row, index, set));
    }
    if (box != buried.box) grow_buried_box(row, box);
}

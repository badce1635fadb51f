#version 450
// Makes a `BuriedCluster` of each cluster that the other actor's walls surround, and cuts it where it lies in an opening.

#include "query/overlap/buried/table_layout.glsl"
#define ARGUMENTS BuriedTable

#include "bvh/rims.glsl"
#include "query/overlap/buried/clusters.glsl"

// The inside ends across a wide opening, where the winding number is one half. Other rims bend that surface out of
// the rim's own plane, by up to about this share of its radius.
const float BULGE = 0.35;

// No triangle marks that end, so all that lie in a thick disc across the opening count as cut.
void cut_at_openings(inout BuriedCluster buried, Pair pair, Cluster cluster) {
    Box own = load_box(pair.a, buried.node);
    uint left = buried.groups & load_node(pair.b, pair.b.root).open_groups, steps = 0u;
    for (uvec2 rims = uvec2(0u); (left != 0u || rims.x < rims.y) && steps <= MOST_OPEN_EDGES; rims.x++) {
        if (rims.x == rims.y) rims = rims_of(pair.b, pop_bit(left));
        Rim rim = load_rim(pair.b, rims.x);
        vec3 centre = rim.centre + pair.offset, normal = unit(rim.area);
        float thickness = rim.warp + BULGE * rim.radius;
        Box disc = widened(Box(centre, centre), rim.radius * sqrt(max(1.0 - normal * normal, 0.0)) + thickness * abs(normal));
        bool is_near = rim.radius != 0.0 && overlap(disc, own);
        steps += 1u + (is_near ? cluster.vertex_count : 0u);
        if (steps > MOST_OPEN_EDGES) disc = EVERYWHERE;
        else if (!is_near) continue;
        Slabs slabs = slabs_of(disc);
        slabs.axes[3] = steps > MOST_OPEN_EDGES ? vec3(0.0) : normal;
        slabs.low.w = dot(slabs.axes[3], centre) - thickness;
        slabs.high.w = slabs.low.w + 2.0 * thickness;
        uint cut = triangles_within(cluster, slabs);
        if (cut == 0u) continue;
        buried.cut |= cut;
        buried.flags |= MEETS_OPENING;
        buried.box = box_union(buried.box, box_intersection(disc, own));
    }
}

void main() {
    InnerNode item;
    if (!take_item(item)) return;
    Pair pair = turned(load_pair(item.pair), item.side != 0u);
    Cluster cluster = load_cluster(pair.a, item.node);
    if (!is_skinned_for(item.pair, cluster)) return;
    // Any cluster of the other actor may be needed, and one that had no room would pass for an opening.
    if (state[vertex_count_word] > vertex_capacity) raise(item.pair, OVERFLOWED);
    uint groups = is_surface_only(pair.b) ? 0u : groups_around(pair.b, shifted(load_box(pair.a, item.node), -pair.offset));
    Run run = reserve_for(item.pair, uint(groups != 0u || is_surface_only(pair.b)));
    if (!has_room(run)) return;
    uint row = target.first_row + run.next * BURIED_CLUSTER_ROWS, tries = 0u;
    BuriedCluster buried = BuriedCluster(item.pair, item.side, item.flags, item.node, EMPTY_BOX, 0u, 0u, groups, 0u);
    cut_at_openings(buried, pair, cluster);
    store_buried(row, buried);
    while (atomicCompSwap(state[entry_word(arguments, uvec3(item.pair, item.side, item.node), tries)], 0u, row) != 0u) tries++;
}

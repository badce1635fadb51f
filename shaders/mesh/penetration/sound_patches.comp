#version 450
// Finds how far the middle of each patch is from the other surface. It appends a `Sounding`, unless all of the
// patch is too near that surface to matter.

#include "mesh/penetration/patches.glsl"

struct Query {
    vec3 point;
    float squared_gap;
};

float urgency(Actor actor, uint node, Query query) {
    float gap = squared_gap(load_box(actor, node), Box(query.point, query.point));
    return gap < query.squared_gap ? gap : HUGE;
}

#include "mesh/penetration/walk.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = pair_of(item);
    mat3 corners = load_patch(pair, item);
    Query query = Query(corners * vec3(1.0 / 3.0), HUGE);
    float to_beat = depth_to_beat(pair);
    // A gap below this rules all of a part out, so the nearest need not be found.
    float small = is_part(item) ? max(to_beat - farthest_corner(corners, query.point), 0.0) : 0.0;

    uint nearest = NONE, clusters = 0u;
    bool is_skinned = true;
    Walk walk = start_walk(pair.b);
    // So many clusters come into question only where all lie about as far away, as in the middle of a ball.
    for (; walk.left != uvec4(0u) && query.squared_gap >= small * small && clusters < MOST_CLUSTERS; clusters++) {
        uint node = next_cluster(walk, pair.b, query);
        Cluster cluster = load_cluster(pair.b, node == NONE ? pair.b.root : node);
        is_skinned = is_skinned && (node == NONE || cluster.first_vertex != NONE);
        for (uint left = node == NONE || !is_skinned ? 0u : cluster.surface_triangles; left != 0u;) {
            uint triangle = pop_bit(left);
            float gap = squared_gap(load_triangle(cluster, triangle), query.point);
            nearest = gap < query.squared_gap ? node * CLUSTER_TRIANGLES + triangle : nearest;
            query.squared_gap = min(query.squared_gap, gap);
        }
    }
    if (!is_skinned) raise(item.x, OVERFLOWED);
    if (nearest == NONE || !is_skinned) return;

    mat3 other = load_triangle(load_cluster(pair.b, nearest / CLUSTER_TRIANGLES), nearest % CLUSTER_TRIANGLES);
    bool matters = !is_part(item) || farthest_from(other, corners) > to_beat;
    Run run = reserve_for(item.x, uint(matters));
    if (!has_room(run)) return;
    uint row = target.first_row + run.next * SOUNDING_ROWS;
    frame[row] = item;
    frame[row + 1u] = row_of(query.point, nearest);
    store_verdict(row, sqrt(query.squared_gap), 0u);
}

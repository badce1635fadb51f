#version 450
// Ends each large patch that a short move takes wholly out of the other actor: no point of it is deeper than that move.
// Items are soundings. Without this, faces that lie flush would be split down to the precision all along their edges.

#include "mesh/penetration/buried.glsl"
#include "mesh/separation.glsl"

// A smaller patch, in units of the depth that makes a difference, is split sooner than lifted.
const float LEAST_RADIUS = 32.0;

bool meets_nothing(Actor actor, mat3 corners, inout bool is_whole) {
    Query query = Query(with_slack(box_of(corners)), 0.0, 0u);
    Walk walk = start_walk(actor);
    bool meets = false;
    for (uint clusters = 0u; goes_on(walk) && !meets && clusters < MOST_NEIGHBOURS; clusters++) {
        Cluster cluster;
        bool is_there = take_cluster(walk, actor, query, cluster, is_whole);
        for (uint left = is_there ? triangles_within(cluster, slabs_of(query.box)) : 0u; left != 0u && !meets;) {
            mat3 other = load_triangle(cluster, pop_bit(left));
            meets = triangles_touch(corners, other, touch_tolerance(corners, other));
        }
    }
    return !meets && !goes_on(walk);
}

void main() {
    uint index;
    if (!take_index(index)) return;
    uint row = source.first_row + index * SOUNDING_ROWS;
    Sounding sounding = load_sounding(row);
    if (sounding.depth == SPENT || !is_part(sounding.item) || is_whole_triangle(sounding.item)) return;
    Pair pair = pair_of(sounding.item);
    mat3 corners = load_patch(pair, sounding.item), nearest = load_triangle(pair.b, sounding.nearest);
    float lift = depth_to_beat(pair);
    if (farthest_corner(corners, sounding.point) < LEAST_RADIUS * (lift - best_depth(pair))) return;

    // Out through the nearest face, or back into its own body.
    vec3 outward = front_of(pair.b, nearest), inward = -front_of(pair.a, corners);
    bool is_whole = true, is_clear = false, lifts_inward = false;
    for (uint attempt = 0u; attempt < 2u && !is_clear; attempt++) {
        lifts_inward = attempt != 0u;
        is_clear = meets_nothing(pair.b, shifted(corners, lift * (lifts_inward ? inward : outward)), is_whole);
    }
    if (!is_clear) return;
    vec3 middle = sounding.point + lift * (lifts_inward ? inward : outward);
    bool is_out = is_surface_only(pair.b)
        ? !lifts_inward && dot(middle - nearest[0], outward) > 0.0 && abs(sounding.depth) < lift
        : !is_inside(pair.b, middle, groups_around(pair.b, Box(middle, middle)), is_whole);
    if (is_out && is_whole) store_verdict(row, SPENT, sounding.rank);
}

#version 450
// Prunes each large patch that a short move takes wholly out of the other actor: no point of it is deeper than that move.
// Without this, faces that lie flush would be split down to the precision all along their edges.

#include "query/overlap/depth/verdict.glsl"
#include "query/intersect/separating_axes.glsl"

// A smaller patch, in units of the depth that makes a difference, is split sooner than pruned.
const float LEAST_RADIUS = 32.0;

bool meets_nothing(Actor actor, mat3 corners, inout bool is_whole) {
    NodeFilter sought = NodeFilter(with_slack(box_of(corners)), 0.0, 0u);
    Walk walk = start_walk(actor);
    bool meets = false;
    for (uint clusters = 0u; goes_on(walk) && !meets && clusters < MOST_NEIGHBOURS; clusters++) {
        Cluster cluster;
        bool is_there = take_cluster(walk, actor, sought, cluster, is_whole);
        for (uint left = is_there ? triangles_within(cluster, slabs_of(sought.box)) : 0u; left != 0u && !meets;) {
            mat3 other = load_triangle(cluster, pop_bit(left));
            meets = triangles_touch(corners, other, touch_tolerance(corners, other));
        }
    }
    return !meets && !goes_on(walk);
}

// Whether a patch lies in front of every face within some reach of it, or less than `slack` behind.
bool is_before_all_faces(Actor actor, mat3 corners, float reach, float slack, inout bool is_whole) {
    NodeFilter sought = NodeFilter(with_slack(widened(box_of(corners), vec3(reach))), 0.0, 0u);
    Walk walk = start_walk(actor);
    bool is_before = true;
    for (uint clusters = 0u; goes_on(walk) && is_before && clusters < MOST_NEIGHBOURS; clusters++) {
        Cluster cluster;
        bool is_there = take_cluster(walk, actor, sought, cluster, is_whole);
        for (uint left = is_there ? triangles_within(cluster, slabs_of(sought.box)) : 0u; left != 0u && is_before;) {
            mat3 face = load_triangle(cluster, pop_bit(left));
            is_before = smallest(front_of(actor, face) * shifted(corners, -face[0])) > -slack;
        }
    }
    return is_before && !goes_on(walk);
}

void main() {
    uint index;
    if (!take_index(index)) return;
    uint row = source.first_row + index * SAMPLE_ROWS;
    Sample measured = load_sample(row);
    if (measured.depth == PRUNED || !is_single(measured.item) || is_whole_triangle(measured.item)) return;
    Pair pair = pair_of(measured.item);
    mat3 corners = load_patch(pair, measured.item), nearest = load_triangle(pair.b, measured.nearest);
    float lift = depth_to_beat(pair);
    if (farthest_corner(corners, measured.point) < LEAST_RADIUS * (lift - best_depth(pair))) return;

    // A face that runs along a wall with a narrow gap would be split down to that gap.
    bool is_whole = true;
    if (is_surface_only(pair.b) && !is_part(pair.b) && measured.depth <= -lift) {
        bool is_before = is_before_all_faces(pair.b, corners, farthest_from(nearest, corners), 0.25 * lift, is_whole);
        if (is_before && is_whole) store_verdict(row, PRUNED, measured.key);
        return;
    }

    // Out through the nearest face, or back into its own body.
    vec3 outward = facing_of(measured.item) * front_of(pair.b, measured.nearest), inward = -front_of(pair.a, corners);
    bool is_clear = false, lifts_inward = false;
    for (uint attempt = 0u; attempt < 2u && !is_clear; attempt++) {
        lifts_inward = attempt != 0u;
        is_clear = meets_nothing(pair.b, shifted(corners, lift * (lifts_inward ? inward : outward)), is_whole);
    }
    if (!is_clear) return;
    vec3 middle = measured.point + lift * (lifts_inward ? inward : outward);
    bool is_out = is_surface_only(pair.b)
        ? !lifts_inward && dot(middle - nearest[0], outward) > 0.0 && abs(measured.depth) < lift
        : !is_inside(pair.b, middle, groups_around(pair.b, Box(middle, middle)), is_whole);
    if (is_out && is_whole) store_verdict(row, PRUNED, measured.key);
}

#version 450
// Finds how far the middle of each patch is from the other surface. It appends a `Sounding`, unless all of the
// patch is too near that surface to matter.

#include "mesh/penetration/patches.glsl"
#include "mesh/walls.glsl"

struct Query {
    vec3 point;
    float squared_gap;
};

float urgency(Actor actor, uint node, Query query) {
    float gap = squared_gap(load_box(actor, node), Box(query.point, query.point));
    return gap < query.squared_gap ? gap : HUGE;
}

#include "mesh/penetration/walk.glsl"

// The triangles of a cluster that may come nearer than the nearest so far, judged along the ways to its box.
uint triangles_near(Cluster cluster, Box box, Query query) {
    mat4x3 axes = mat4x3(0.0);
    axes[0] = unit(centre_of(box) - query.point);
    axes[1] = unit(clamp(query.point, box.low, box.high) - query.point);
    vec4 along = query.point * axes;
    float reach = sqrt(query.squared_gap);
    return cluster.surface_triangles & triangles_within(cluster, Slabs(axes, along - reach, along + reach));
}

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = pair_of(item);
    mat3 corners = load_patch(pair, item);
    Query query = Query(corners * vec3(1.0 / 3.0), HUGE);
    float best = best_depth(pair), to_beat = depth_to_beat(pair, item);
    float radius = radius_of(pair, item, corners, query.point);
    uint groups = is_surface_only(pair.b) ? ~0u : groups_around(pair.b, Box(query.point, query.point));
    bool is_outside = groups == 0u, seems_buried = !is_outside && (item.y & SEEMS_BURIED) != 0u;
    // From outside, only a surface this near leaves room for a part of the patch to win.
    if (is_outside) query.squared_gap = radius > to_beat ? (radius - to_beat) * (radius - to_beat) : -1.0;
    // A gap below this rules the patch out, or serves as a bound, so the nearest need not be found.
    float small = max(to_beat - radius, seems_buried ? best : 0.0);

    uint nearest = NONE, clusters = 0u;
    bool is_skinned = true;
    Walk walk = start_walk(pair.b);
    for (; goes_on(walk) && query.squared_gap >= small * small && clusters < MOST_CLUSTERS; clusters++) {
        uint node = next_cluster(walk, pair.b, query);
        Cluster cluster = load_cluster(pair.b, node == NONE ? pair.b.root : node);
        is_skinned = is_skinned && (node == NONE || cluster.first_vertex != NONE);
        uint left = node == NONE || !is_skinned ? 0u : triangles_near(cluster, load_box(pair.b, node), query);
        find_nearer(cluster, node, left, query.point, query.squared_gap, nearest);
    }
    if (!is_skinned) raise(item.x, OVERFLOWED);
    bool is_nearest = query.squared_gap >= small * small;
    // So many clusters come into question only where all lie about as far away, as in the middle of a ball.
    bool needs_survey = is_nearest && goes_on(walk);
    if ((nearest == NONE && !needs_survey) || !is_skinned) return;

    float depth = sqrt(query.squared_gap);
    float deepest = is_part(item) && nearest != NONE ? farthest_from(load_triangle(pair.b, nearest), corners) : depth + radius;
    // A pair with no answer yet takes any, however shallow.
    bool matters = (deepest > to_beat && (is_nearest || seems_buried)) || best_rank(pair, HOW_DEEP) == 0u;
    Run run = reserve_for(item.x, uint(matters));
    if (!has_room(run)) return;
    uint row = target.first_row + run.next * SOUNDING_ROWS;
    frame[row] = item;
    frame[row + 1u] = row_of(query.point, nearest);
    bool is_in_doubt = needs_survey || (!is_outside && (is_nearest || !seems_buried));
    Run doubt = reserve_for(item.x, uint(is_in_doubt), arguments.in_doubt);
    if (has_room(doubt)) frame[arguments.in_doubt.first_row + doubt.next] = uvec4(item.x, row, groups, uint(needs_survey));
    // Without room the pair has no answer, and its patch must not go on splitting as if it were buried.
    store_verdict(row, is_in_doubt ? has_room(doubt) ? depth : SPENT : is_outside ? -depth : depth, 0u);
}

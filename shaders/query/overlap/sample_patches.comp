#version 450
// Takes a distance sample at the middle of each patch, by a nearest-first search of the other actor's BVH.
// It appends a `Sample`, unless all of the patch is too near that surface to matter.

#include "query/overlap/patches.glsl"
#include "query/contain/winding_number.glsl"

struct NodeFilter {
    vec3 point;
    float squared_gap;
};

float priority(Actor actor, uint node, NodeFilter sought) {
    float gap = squared_gap(load_box(actor, node), Box(sought.point, sought.point));
    return gap < sought.squared_gap ? gap : HUGE;
}

#include "query/overlap/walk.glsl"

// The triangles of a cluster that may come nearer than the nearest so far, judged along the ways to its box.
uint triangles_near(Cluster cluster, Box box, NodeFilter sought) {
    mat4x3 axes = mat4x3(0.0);
    axes[0] = unit(centre_of(box) - sought.point);
    axes[1] = unit(clamp(sought.point, box.low, box.high) - sought.point);
    vec4 along = sought.point * axes;
    float reach = sqrt(sought.squared_gap);
    return cluster.surface_triangles & triangles_within(cluster, Slabs(axes, along - reach, along + reach));
}

void main() {
    Patch item;
    if (!take_item(item)) return;
    Pair pair = pair_of(item);
    mat3 corners = load_patch(pair, item);
    NodeFilter sought = NodeFilter(corners * vec3(1.0 / 3.0), HUGE);
    float best = best_depth(pair), to_beat = depth_to_beat(pair, item);
    float radius = radius_of(pair, item, corners, sought.point);
    uint groups = is_surface_only(pair.b) ? ~0u : groups_around(pair.b, Box(sought.point, sought.point));
    bool is_outside = groups == 0u, seems_buried = !is_outside && (item.what & SEEMS_BURIED) != 0u;
    // From outside, only a surface this near leaves room for a part of the patch to win.
    if (is_outside) sought.squared_gap = radius > to_beat ? (radius - to_beat) * (radius - to_beat) : -1.0;
    // A gap below this rules the patch out, or serves as a bound, so the nearest need not be found.
    float small = max(to_beat - radius, seems_buried ? best : 0.0);

    uint nearest = NONE, clusters = 0u;
    bool is_skinned = true;
    Walk walk = start_walk(pair.b);
    for (; goes_on(walk) && sought.squared_gap >= small * small && clusters < MOST_CLUSTERS; clusters++) {
        uint node = next_cluster(walk, pair.b, sought);
        Cluster cluster = load_cluster(pair.b, node == NONE ? pair.b.root : node);
        is_skinned = is_skinned && (node == NONE || cluster.first_vertex != NONE);
        uint left = node == NONE || !is_skinned ? 0u : triangles_near(cluster, load_box(pair.b, node), sought);
        find_nearer(cluster, node, left, sought.point, sought.squared_gap, nearest);
    }
    if (!is_skinned) raise(item.pair, OVERFLOWED);
    bool is_nearest = sought.squared_gap >= small * small;
    // So many clusters come into question only where all lie about as far away, as in the middle of a ball.
    bool needs_brute_force = is_nearest && goes_on(walk);
    if ((nearest == NONE && !needs_brute_force) || !is_skinned) return;

    float depth = sqrt(sought.squared_gap);
    float deepest = is_part(item) && nearest != NONE ? farthest_from(load_triangle(pair.b, nearest), corners) : depth + radius;
    // A pair with no answer yet takes any, however shallow.
    bool matters = (deepest > to_beat && (is_nearest || seems_buried)) || best_key(pair, DEPTH) == 0u;
    Run run = reserve_for(item.pair, uint(matters));
    if (!has_room(run)) return;
    uint row = target.first_row + run.next * SAMPLE_ROWS;
    frame[row] = pack(item);
    frame[row + 1u] = row_of(sought.point, nearest);
    bool is_unclassified = needs_brute_force || (!is_outside && (is_nearest || !seems_buried));
    Run doubt = reserve_for(item.pair, uint(is_unclassified), arguments.unclassified);
    // Without room the pair has no answer, and its patch must not go on splitting as if it were buried.
    store_verdict(row, is_unclassified ? has_room(doubt) ? depth : PRUNED : is_outside ? -depth : depth, 0u);
    put(doubt, UnclassifiedSample(item.pair, row, groups, uint(needs_brute_force)));
}

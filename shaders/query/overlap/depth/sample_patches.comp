#version 450
// Takes a distance sample at the middle of each patch, by a nearest-first search of the other actor's BVH.
// It appends a `Sample`, unless all of the patch is too near that surface to matter.

#include "query/overlap/depth/patches.glsl"

void main() {
    Patch item;
    if (!take_item(item)) return;
    Pair pair = pair_of(item);
    BuriedCluster buried = buried_cluster_of(item, pair);
    mat3 corners = load_patch(pair, item);
    vec3 point = corners * vec3(1.0 / 3.0);
    float best = best_depth(pair), to_beat = depth_to_beat(pair, item), radius = radius_of(pair, item, corners, point);
    bool is_outside = !overlap(buried.box, Box(point, point));
    bool is_inside = (buried.whole & 1u << sampled_place(item)) != 0u && !is_surface_only(pair.b);
    bool seems_buried = is_inside || (!is_outside && (item.what & SEEMS_BURIED) != 0u);
    // Depth jumps across an opening, so a sample outside it does not bound the rest of its patch. A winding number changes
    // on the scale of the way to the nearest wall, and a patch that is smaller than that is taken to lie on one side.
    bool is_at_opening = (buried.flags & MEETS_OPENING) != 0u && !is_surface_only(pair.b) && radius > to_beat;
    // From outside, only a surface this near leaves room for a part of the patch to win.
    float reach = is_at_opening ? radius : radius - to_beat;
    float squared_reach = !is_outside ? HUGE : reach > 0.0 ? reach * reach : -1.0;
    // A gap below this rules the patch out, or serves as a bound, so the nearest need not be found.
    float small = max(to_beat - radius, seems_buried ? best : 0.0);

    bool is_skinned = true;
    Nearest nearest = find_nearest(pair.b, point, squared_reach, small, is_skinned);
    if (!is_skinned) raise(item.pair, OVERFLOWED);
    if ((nearest.triangle == NONE && !nearest.needs_brute_force) || !is_skinned) return;

    bool is_nearest = nearest.squared_gap >= small * small;
    float depth = sqrt(nearest.squared_gap);
    float deepest = is_single(item) && nearest.triangle != NONE ? farthest_from(load_triangle(pair.b, nearest.triangle), corners) : depth + radius;
    // A pair with no answer yet takes any, however shallow.
    bool matters = (deepest > to_beat && (is_nearest || seems_buried)) || best_key(pair, DEPTH) == 0u;
    Run run = reserve_for(item.pair, uint(matters));
    if (!has_room(run)) return;
    uint row = target.first_row + run.next * SAMPLE_ROWS;
    frame[row] = pack(item);
    frame[row + 1u] = row_of(point, nearest.triangle);
    bool is_unclassified = nearest.needs_brute_force || (!is_outside && (is_nearest || !seems_buried));
    Run doubt = reserve_for(item.pair, uint(is_unclassified), arguments.unclassified);
    // Without room the pair has no answer, and its patch must not go on splitting as if it were buried.
    bool may_span = is_at_opening && radius > depth;
    store_verdict(row, is_unclassified ? has_room(doubt) ? depth : PRUNED : is_outside && !may_span ? -depth : depth, is_unclassified && may_span ? MAY_SPAN_OPENING : 0u);
    put(doubt, UnclassifiedSample(item.pair, row, buried.groups, nearest.needs_brute_force ? BRUTE_FORCE : is_inside ? NO_TEST : INSIDE_TEST));
}

#version 450
// Reports each pair's deepest `Sounding`, and appends the quarters of each patch that could still beat it.
//
// Depth changes no faster than the point moves, so no point of a patch is deeper than its sounding plus the way there.

#include "mesh/penetration/patches.glsl"
#include "mesh/meeting.glsl"

void report_deepest(Sounding sounding, Pair pair, mat3 nearest) {
    bool is_of_b = (sounding.item.y & IS_OF_B) != 0u;
    vec3 shift = is_of_b ? vec3(0.0) : pair.offset;
    vec3 on_surface = nearest_on(nearest, unit_normal(nearest), sounding.point).point;
    // The shortest way out for b. The pair is turned so that its b is the outer one.
    vec3 way_out = sounding.point == on_surface ? outward_of_b(pair, nearest, nearest) : unit(on_surface - sounding.point);
    report(meeting_of(sounding.item.x, HOW_DEEP, sounding.rank, sounding.point + shift, on_surface + shift, is_of_b ? way_out : -way_out, NO_SPOT, NO_SPOT), arguments.meetings);
}

// A bit for each corner of a whole triangle that could win. A vertex belongs to the first of its triangles.
uint winning_corners(Sounding sounding, Pair pair, mat3 whole, mat3 nearest) {
    uint triangle = triangle_of(sounding.item) % CLUSTER_TRIANGLES, kept = 0u;
    Cluster cluster = load_cluster(pair.a, triangle_of(sounding.item) / CLUSTER_TRIANGLES);
    uvec3 vertices = load_corners(cluster, triangle);
    float best = best_depth(pair);
    [[unroll]] for (uint n = 0u; n < 3u; n++) {
        bool is_own = uint(findLSB(skinned_row(cluster, vertices[n]).w & cluster.surface_triangles)) == triangle;
        kept |= uint(is_own && sounding.depth + distance(whole[n], sounding.point) > best && squared_gap(nearest, whole[n]) > best * best) << n;
    }
    return kept;
}

void main() {
    uint index;
    if (!take_index(index)) return;
    Sounding sounding = load_sounding(source.first_row + index * SOUNDING_ROWS);
    uvec4 item = sounding.item;
    Pair pair = pair_of(item);
    if (sounding.nearest == NONE) return;
    mat3 nearest = load_triangle(pair.b, sounding.nearest);
    if (sounding.rank != 0u && sounding.rank == best_rank(pair, HOW_DEEP)) report_deepest(sounding, pair, nearest);
    if (sounding.depth == SPENT || is_corner(item)) return;

    // A set falls into quarters around its sounding, along the two axes in which its cluster is widest.
    uint node = triangle_of(item) / CLUSTER_TRIANGLES, kept = 0u, buried = 0u;
    uvec2 halves = uvec2(0u);
    vec3 size = half_size_of(load_box(pair.a, node));
    Cluster cluster = load_cluster(pair.a, node);
    mat3 whole = load_patch(pair, item);
    float to_beat = is_part(item) ? depth_to_beat(pair) : best_depth(pair);
    for (uint left = is_part(item) ? 15u : item.z; left != 0u;) {
        uint n = pop_bit(left);
        mat3 corners = is_part(item) ? half_of(half_of(whole, n >= 2u), n % 2u != 0u) : shifted(load_triangle(cluster, n), -pair.offset);
        bool could_win = sounding.depth + farthest_corner(corners, sounding.point) > to_beat && farthest_from(nearest, corners) > to_beat;
        kept |= uint(could_win) << n;
        vec3 middle = corners * vec3(1.0 / 3.0);
        buried |= uint(distance(middle, sounding.point) < 2.0 * sounding.depth) << n;
        uvec3 beyond = uvec3(greaterThan(middle, sounding.point));
        halves |= (size.x == smallest(size) ? beyond.yz : size.y == smallest(size) ? beyond.xz : beyond.xy) << n;
    }

    bool stays_in_sets = !is_part(item) && arguments.breaks_sets == 0u;
    uvec4 sets = kept & uvec4(halves.x, halves.x, ~halves.x, ~halves.x) & uvec4(halves.y, ~halves.y, halves.y, ~halves.y);
    if (stays_in_sets) kept = uint(sets.x != 0u) | uint(sets.y != 0u) << 1u | uint(sets.z != 0u) << 2u | uint(sets.w != 0u) << 3u;
    uint corners = is_whole_triangle(item) ? winning_corners(sounding, pair, whole, nearest) : 0u;
    Run run = reserve_for(item.x, uint(bitCount(kept) + bitCount(corners)));
    while (corners != 0u) put(run, uvec4(item.x, item.y | IS_CORNER, pop_bit(corners), 0u));
    while (kept != 0u) {
        uint n = pop_bit(kept), set = !stays_in_sets ? 1u << n : n == 0u ? sets.x : n == 1u ? sets.y : n == 2u ? sets.z : sets.w;
        uint what = (item.y & ~SEEMS_BURIED) | ((set & buried) != 0u ? SEEMS_BURIED : 0u);
        uvec4 of_set = bitCount(set) == 1 ? uvec4(item.x, (what | IS_PART) + uint(findLSB(set)), WHOLE_TRIANGLE) : uvec4(item.x, what, set, 0u);
        put(run, is_part(item) ? uvec4(item.x, what, quarter_path(item.zw, n)) : of_set);
    }
}

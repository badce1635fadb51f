#version 450
// The branching step: reports each pair's deepest sample, and appends the pieces of each patch that could still beat it.
//
// The bound is Lipschitz: depth changes no faster than the point moves, so no point of a patch is deeper than its sample plus the way there.

#include "query/overlap/depth/patches.glsl"
#include "query/result.glsl"

void report_deepest(Sample measured, Pair pair, mat3 nearest) {
    bool is_of_b = (measured.item.what & IS_OF_B) != 0u;
    vec3 shift = is_of_b ? vec3(0.0) : pair.offset;
    vec3 on_surface = nearest_on(nearest, unit_normal(nearest), measured.point).point;
    // The shortest way out for b. The pair is turned so that its b is the outer one.
    vec3 way_out = measured.point == on_surface ? outward_of_b(pair, nearest, nearest) : unit(on_surface - measured.point);
    QueryResult result = result_of(measured.item.pair, DEPTH, measured.key, measured.point + shift, on_surface + shift, is_of_b ? way_out : -way_out, NO_SPOT, NO_SPOT);
    result.time = float(is_surface_only(pair.b) && !is_part(pair.b));
    report(result, arguments.results);
}

// A bit for each corner of a whole triangle that could win. A vertex belongs to the first of its triangles.
uint winning_corners(Sample measured, Pair pair, Box buried, mat3 whole, mat3 nearest) {
    uint triangle = triangle_of(measured.item) % CLUSTER_TRIANGLES, kept = 0u;
    Cluster cluster = load_cluster(pair.a, triangle_of(measured.item) / CLUSTER_TRIANGLES);
    uvec3 vertices = load_corners(cluster, triangle);
    float best = best_depth(pair);
    [[unroll]] for (uint n = 0u; n < 3u; n++) {
        bool is_own = uint(findLSB(skinned_row(cluster, vertices[n]).w & cluster.surface_triangles)) == triangle && overlap(buried, Box(whole[n], whole[n]));
        kept |= uint(is_own && measured.depth + distance(whole[n], measured.point) > best && squared_gap(nearest, whole[n]) > best * best) << n;
    }
    return kept;
}

// A part of a patch, which is some of its cluster's triangles or a piece of one.
bool could_win(Sample measured, BuriedCluster owner, mat3 nearest, mat3 corners, uint triangles, float to_beat) {
    return measured.depth + farthest_corner(corners, measured.point) > to_beat && farthest_from(nearest, corners) > to_beat
        && most_depth(owner, triangles, box_of(corners)) > to_beat;
}

// An even share of the halvings that leave no piece worth splitting, and two at least. Every two halve a triangle's
// size, but for a factor of up to the root of 3.
uint halvings_of(Patch item, mat3 t, float least_gain) {
    float longest = max(distance(t[0], t[1]), max(distance(t[1], t[2]), distance(t[2], t[0])));
    float share = 2.0 * log2(max(1.2 * longest / least_gain, 1.0)) / float(arguments.splits_left);
    return min(uint(clamp(ceil(share), 2.0, float(MOST_HALVINGS + 2u))), uint(63 - length_of(path_of(item))));
}

void main() {
    uint index;
    if (!take_index(index)) return;
    Sample measured = load_sample(source.first_row + index * SAMPLE_ROWS);
    Patch item = measured.item;
    Pair pair = pair_of(item);
    if (measured.nearest == NONE) return;
    mat3 nearest = load_triangle(pair.b, measured.nearest);
    if (measured.key > MAY_SPAN_OPENING && measured.key == best_key(pair, DEPTH)) report_deepest(measured, pair, nearest);
    if (measured.depth == PRUNED || is_corner(item) || arguments.splits_left == 0u) return;

    uint node = triangle_of(item) / CLUSTER_TRIANGLES;
    vec3 size = half_size_of(load_box(pair.a, node));
    Cluster cluster = load_cluster(pair.a, node);
    mat3 whole = load_patch(pair, item);
    BuriedCluster owner = buried_cluster_of(item, pair);
    float to_beat = is_single(item) ? depth_to_beat(pair) : best_depth(pair);
    uint halvings = is_single(item) ? halvings_of(item, whole, to_beat - best_depth(pair)) : 5u;
    uint corners = is_whole_triangle(item) ? winning_corners(measured, pair, owner.box, whole, nearest) : 0u;
    bool stays_in_sets = !is_single(item) && arguments.breaks_sets == 0u;

    // The parts go 32 at a time, with a bit for each.
    for (uint first = 0u; first < 1u << halvings; first += 32u) {
        // A set falls into quarters around its sample, along the two axes in which its cluster is widest.
        uint kept = 0u, buried = 0u;
        uvec2 halves = uvec2(0u);
        for (uint left = !is_single(item) ? item.which : halvings < 5u ? (1u << (1u << halvings)) - 1u : ~0u; left != 0u;) {
            uint n = pop_bit(left);
            mat3 part = is_single(item) ? piece_of(whole, longer_path(WHOLE_TRIANGLE, halvings, first + n)) : shifted(load_triangle(cluster, n), -pair.offset);
            kept |= uint(could_win(measured, owner, nearest, part, is_single(item) ? 0u : 1u << n, to_beat)) << n;
            vec3 middle = part * vec3(1.0 / 3.0);
            buried |= uint(distance(middle, measured.point) < 2.0 * measured.depth) << n;
            uvec3 beyond = uvec3(greaterThan(middle, measured.point));
            halves |= (size.x == smallest(size) ? beyond.yz : size.y == smallest(size) ? beyond.xz : beyond.xy) << n;
        }

        uvec4 sets = kept & uvec4(halves.x, halves.x, ~halves.x, ~halves.x) & uvec4(halves.y, ~halves.y, halves.y, ~halves.y);
        if (stays_in_sets) kept = uint(sets.x != 0u) | uint(sets.y != 0u) << 1u | uint(sets.z != 0u) << 2u | uint(sets.w != 0u) << 3u;
        Run run = reserve_for(item.pair, uint(bitCount(kept) + bitCount(corners)));
        while (corners != 0u) put(run, Patch(item.pair, item.what | IS_CORNER, pop_bit(corners), 0u));
        while (kept != 0u) {
            uint n = pop_bit(kept), set = !stays_in_sets ? 1u << n : n == 0u ? sets.x : n == 1u ? sets.y : n == 2u ? sets.z : sets.w;
            uint what = (item.what & ~SEEMS_BURIED) | ((set & buried) != 0u ? SEEMS_BURIED : 0u);
            bool becomes_triangle = !is_single(item) && bitCount(set) == 1;
            uvec2 which = is_single(item) ? longer_path(path_of(item), halvings, first + n) : becomes_triangle ? WHOLE_TRIANGLE : uvec2(set, 0u);
            put(run, Patch(item.pair, becomes_triangle ? (what | IS_SINGLE) + uint(findLSB(set)) : what, which.x, which.y));
        }
    }
}

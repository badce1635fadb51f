// Penetration depth by branch and bound: the search for the point of one surface that lies deepest in the other actor.
//
// Each round takes a distance sample at one point of every patch, and splits the patches that could still hold a deeper
// point than the best so far. A `Patch` is a part of a surface that may be buried. Its `what` is a triangle and some flags:
// - with neither flag below, it is the set `which` of that triangle's cluster;
// - with `IS_SINGLE`, it is what is left of the triangle after some halvings. `which` and `which_high` have a bit for each
//   half that was taken, below a leading 1;
// - with `IS_CORNER` too, it is the triangle's corner `which`.
//
// To take a patch for buried can cost work, but never an answer. So one that `SEEMS_BURIED` is tested only if it would win.

#include "query/overlap/buried/table_layout.glsl"
#include "resources/list.glsl"

struct Search {
    // A shallow depth may be off by this much.
    float least_gain;
    // Any other by this share of it.
    float tolerance;
    // Sets of triangles break up into single ones in this round.
    uint breaks_sets;
    // How often a triangle can still be split, with this round.
    uint splits_left;
    // `EARLY_SEEDS`, `LATE_SEEDS` or both.
    uint seeds;
    // The samples that still need the inside test.
    List unclassified;
    List results;
    // The runs of nodes that are searched for the samples that were too much for one invocation.
    List node_runs;
    BuriedTable table;
};
#define ARGUMENTS Search

#include "resources/kernel.glsl"
#include "resources/atomic_keys.glsl"
#include "query/overlap/buried/clusters.glsl"
#include "query/point/side.glsl"

const uint IS_OF_B = 0x80000000u;
const uint IS_SINGLE = 0x40000000u;
const uint SEEMS_BURIED = 0x20000000u;
const uint IS_CORNER = 0x10000000u;
// As `BURIED_IN_FRONT`.
const uint IS_BURIED_IN_FRONT = 0x08000000u;
const uvec2 WHOLE_TRIANGLE = uvec2(1u, 0u);

// What an unclassified sample still needs.
const uint NO_TEST = 0u, INSIDE_TEST = 1u, BRUTE_FORCE = 2u;

// The pair with the patch's owner as its a, and the actor that it may lie in as its b.
Pair pair_of(Patch item) { return turned(load_pair(item.pair), (item.what & IS_OF_B) != 0u); }
uint triangle_of(Patch item) { return item.what & (IS_BURIED_IN_FRONT - 1u); }
bool is_single(Patch item) { return (item.what & IS_SINGLE) != 0u; }
bool is_corner(Patch item) { return (item.what & IS_CORNER) != 0u; }
float facing_of(Patch item) { return (item.what & IS_BURIED_IN_FRONT) != 0u ? -1.0 : 1.0; }
uvec2 path_of(Patch item) { return uvec2(item.which, item.which_high); }
bool is_whole_triangle(Patch item) { return is_single(item) && !is_corner(item) && path_of(item) == WHOLE_TRIANGLE; }

// The patch's cluster, with its box in the other actor's coordinates.
BuriedCluster buried_cluster_of(Patch item, Pair pair) {
    BuriedCluster buried = load_buried(find_buried(arguments.table, uvec3(item.pair, uint((item.what & IS_OF_B) != 0u), triangle_of(item) / CLUSTER_TRIANGLES)));
    buried.box = (buried.flags & BURIED_WITHIN_BOX) != 0u ? with_slack(load_box(pair.b, pair.b.root))
        : is_surface_only(pair.b) ? EVERYWHERE : with_slack(shifted(buried.box, -pair.offset));
    return buried;
}

// A bound on the depth of some of a cluster's triangles within a box. None of a cut one lies further from its curve.
float most_depth(BuriedCluster buried, uint triangles, Box box) {
    Box both = box_intersection(buried.box, box);
    bool has_curve = (triangles & buried.cut) != 0u && (buried.flags & MEETS_OPENING) == 0u && buried.groups != 0u;
    return !overlap(buried.box, box) ? -1.0 : has_curve ? distance(both.low, both.high) : HUGE;
}

float best_depth(Pair pair) { return least_of(best_key(pair, DEPTH)); }

// Splitting a patch more finely than f32 places it would never end.
float rounding_of(Pair pair) {
    float smaller = min(largest(magnitude_of(load_box(pair.a, pair.a.root))), largest(magnitude_of(load_box(pair.b, pair.b.root))));
    return 8.0 * TOUCH * smaller + 0.5 * TOUCH * largest(abs(pair.offset));
}

// Between vertices, only a point that is deeper than this would make a difference.
float depth_to_beat(Pair pair) {
    return best_depth(pair) + max(max(arguments.least_gain, rounding_of(pair)), arguments.tolerance * best_depth(pair));
}

// No depth may be less than that of the deepest vertex, so a patch that answers for vertices gets no slack.
float depth_to_beat(Pair pair, Patch item) {
    return !is_single(item) || is_corner(item) || is_whole_triangle(item) ? best_depth(pair) : depth_to_beat(pair);
}

vec3 corner_of(mat3 t, uint corner) { return corner == 0u ? t[0] : corner == 1u ? t[1] : t[2]; }

// Halves the longest edge, so that a sliver is cut across.
mat3 half_of(mat3 t, bool is_second) {
    mat3 edges = mat3(t[1] - t[0], t[2] - t[1], t[0] - t[2]);
    vec3 lengths = vec3(dot(edges[0], edges[0]), dot(edges[1], edges[1]), dot(edges[2], edges[2]));
    t = lengths.x >= max(lengths.y, lengths.z) ? t : lengths.y >= lengths.z ? mat3(t[1], t[2], t[0]) : mat3(t[2], t[0], t[1]);
    return mat3(is_second ? t[1] : t[0], 0.5 * (t[0] + t[1]), t[2]);
}

int length_of(uvec2 path) { return path.y != 0u ? 32 + findMSB(path.y) : findMSB(path.x); }

// The path to one of the pieces that some more halvings make.
uvec2 longer_path(uvec2 path, uint halvings, uint piece) {
    return uvec2(path.x << halvings | piece, path.y << halvings | path.x >> 1u >> (31u - halvings));
}

mat3 piece_of(mat3 triangle, uvec2 path) {
    for (int bit = length_of(path) - 1; bit >= 0; bit--) {
        triangle = half_of(triangle, (((bit < 32 ? path.x : path.y) >> (bit % 32)) & 1u) != 0u);
    }
    return triangle;
}

// The place in its cluster of the triangle that is sampled. Of a set that is the middle one.
uint sampled_place(Patch item) {
    uint left = is_single(item) ? 1u << triangle_of(item) % CLUSTER_TRIANGLES : item.which;
    for (int skipped = bitCount(left) / 2; skipped > 0; skipped--) left &= left - 1u;
    return uint(findLSB(left));
}

// That triangle, or the patch's piece of it, in the other actor's coordinates.
mat3 load_patch(Pair pair, Patch item) {
    mat3 whole = load_triangle(load_cluster(pair.a, triangle_of(item) / CLUSTER_TRIANGLES), sampled_place(item));
    whole = shifted(whole, -pair.offset);
    if (is_corner(item)) return shifted(mat3(0.0), corner_of(whole, item.which));
    return piece_of(whole, is_single(item) ? path_of(item) : WHOLE_TRIANGLE);
}

float farthest_corner(mat3 t, vec3 point) {
    t = shifted(t, -point);
    return sqrt(max(dot(t[0], t[0]), max(dot(t[1], t[1]), dot(t[2], t[2]))));
}

// How far any point of a patch lies from its middle.
float radius_of(Pair pair, Patch item, mat3 corners, vec3 middle) {
    Cluster cluster = load_cluster(pair.a, triangle_of(item) / CLUSTER_TRIANGLES);
    float radius = farthest_corner(corners, middle);
    for (uint index = 0u; index < (is_single(item) ? 0u : cluster.vertex_count); index++) {
        uvec4 vertex = skinned_row(cluster, index);
        radius = (vertex.w & item.which) != 0u ? max(radius, distance(xyz(vertex) - pair.offset, middle)) : radius;
    }
    return radius;
}

// The distance to one triangle is convex, so no point of another lies further from it than a corner does.
float farthest_from(mat3 triangle, mat3 other) {
    return sqrt(max(squared_gap(triangle, other[0]), max(squared_gap(triangle, other[1]), squared_gap(triangle, other[2]))));
}

// A patch, with what one of its points has shown.
struct Sample {
    Patch item;
    vec3 point;
    // To the other surface, or more where that cannot win. It is negative outside, once that is known,
    // and `PRUNED` if the patch must go no further.
    float depth;
    // The other actor's nearest triangle.
    uint nearest;
    // Until it has its verdict, this is 0 or `MAY_SPAN_OPENING`.
    uint key;
};

const uint MAY_SPAN_OPENING = 1u;
const float PRUNED = -HUGE;

Sample load_sample(uint row) {
    uvec4 place = frame_row(row + 1u), verdict = frame_row(row + 2u);
    Patch item;
    load_item(row, item);
    return Sample(item, xyz(place), uintBitsToFloat(verdict.x), place.w, verdict.y);
}

void store_verdict(uint row, float depth, uint key) { frame[row + 2u].xy = uvec2(floatBitsToUint(depth), key); }

// Penetration depth by branch and bound: the search for the point of one surface that lies deepest in the other actor.
//
// Each round takes a distance sample at one point of every patch, and splits the patches that could still hold a deeper
// point than the best so far. A `Patch` is a part of a surface that may be buried. Its `what` is a triangle and some flags:
// - with neither flag below, it is the set `which` of that triangle's cluster;
// - with `IS_PART`, it is what is left of the triangle after some halvings. `which` and `which_high` have a bit for each
//   half that was taken, below a leading 1;
// - with `IS_CORNER` too, it is the triangle's corner `which`.
//
// To take a patch for buried can cost work, but never an answer. So one that `SEEMS_BURIED` is tested only if it would win.

#include "resources/list.glsl"

struct Search {
    // A shallow depth may be off by this much.
    float least_gain;
    // Sets of triangles break up into single ones in this round.
    uint breaks_sets;
    // The seeds are the few clusters that go first, to set a depth to beat.
    uint is_first_wave;
    // The samples that still need the inside test.
    List unclassified;
    List results;
    // The runs of nodes that are searched for the samples that were too much for one invocation.
    List node_runs;
};
#define ARGUMENTS Search

#include "resources/kernel.glsl"
#include "resources/atomic_keys.glsl"
#include "query/triangle_pair.glsl"

const uint IS_OF_B = 0x80000000u;
const uint IS_PART = 0x40000000u;
const uint SEEMS_BURIED = 0x20000000u;
const uint IS_CORNER = 0x10000000u;
const uvec2 WHOLE_TRIANGLE = uvec2(1u, 0u);
// How far off any other depth may be, as a share of it.
const float RELATIVE_PRECISION = 0.049;

// The pair with the patch's owner as its a, and the actor that it may lie in as its b.
Pair pair_of(Patch item) { return turned(load_pair(item.pair), (item.what & IS_OF_B) != 0u); }
uint triangle_of(Patch item) { return item.what & (IS_CORNER - 1u); }
bool is_part(Patch item) { return (item.what & IS_PART) != 0u; }
bool is_corner(Patch item) { return (item.what & IS_CORNER) != 0u; }
uvec2 path_of(Patch item) { return uvec2(item.which, item.which_high); }
bool is_whole_triangle(Patch item) { return is_part(item) && !is_corner(item) && path_of(item) == WHOLE_TRIANGLE; }

float best_depth(Pair pair) { return least_of(best_key(pair, DEPTH)); }

// Splitting a patch more finely than f32 places it would never end.
float rounding_of(Pair pair) {
    float smaller = min(largest(magnitude_of(load_box(pair.a, pair.a.root))), largest(magnitude_of(load_box(pair.b, pair.b.root))));
    return 8.0 * TOUCH * smaller + 0.5 * TOUCH * largest(abs(pair.offset));
}

// Between vertices, only a point that is deeper than this would make a difference.
float depth_to_beat(Pair pair) {
    return best_depth(pair) + max(max(arguments.least_gain, rounding_of(pair)), RELATIVE_PRECISION * best_depth(pair));
}

// No depth may be less than that of the deepest vertex, so a patch that answers for vertices gets no slack.
float depth_to_beat(Pair pair, Patch item) {
    return !is_part(item) || is_corner(item) || is_whole_triangle(item) ? best_depth(pair) : depth_to_beat(pair);
}

vec3 corner_of(mat3 t, uint corner) { return corner == 0u ? t[0] : corner == 1u ? t[1] : t[2]; }

// The normal on a triangle's front.
vec3 front_of(Actor actor, mat3 triangle) { return (actor.flags & ACTOR_MIRRORED) != 0u ? -unit_normal(triangle) : unit_normal(triangle); }

// Halves the longest edge, so that a sliver is cut across.
mat3 half_of(mat3 t, bool is_second) {
    mat3 edges = mat3(t[1] - t[0], t[2] - t[1], t[0] - t[2]);
    vec3 lengths = vec3(dot(edges[0], edges[0]), dot(edges[1], edges[1]), dot(edges[2], edges[2]));
    t = lengths.x >= max(lengths.y, lengths.z) ? t : lengths.y >= lengths.z ? mat3(t[1], t[2], t[0]) : mat3(t[2], t[0], t[1]);
    return mat3(is_second ? t[1] : t[0], 0.5 * (t[0] + t[1]), t[2]);
}

// Two more halvings.
uvec2 quarter_path(uvec2 path, uint quarter) { return uvec2(path.x << 2u | quarter, path.y << 2u | path.x >> 30u); }

mat3 part_of(mat3 triangle, uvec2 path) {
    for (int bit = (path.y != 0u ? 32 + findMSB(path.y) : findMSB(path.x)) - 1; bit >= 0; bit--) {
        triangle = half_of(triangle, (((bit < 32 ? path.x : path.y) >> (bit % 32)) & 1u) != 0u);
    }
    return triangle;
}

// In the other actor's coordinates. Of a set it gives the middle triangle.
mat3 load_patch(Pair pair, Patch item) {
    uint triangle = triangle_of(item), left = is_part(item) ? 1u << triangle % CLUSTER_TRIANGLES : item.which;
    for (int skipped = bitCount(left) / 2; skipped > 0; skipped--) left &= left - 1u;
    mat3 whole = load_triangle(load_cluster(pair.a, triangle / CLUSTER_TRIANGLES), uint(findLSB(left)));
    whole = shifted(whole, -pair.offset);
    if (is_corner(item)) return shifted(mat3(0.0), corner_of(whole, item.which));
    return part_of(whole, is_part(item) ? path_of(item) : WHOLE_TRIANGLE);
}

float farthest_corner(mat3 t, vec3 point) {
    t = shifted(t, -point);
    return sqrt(max(dot(t[0], t[0]), max(dot(t[1], t[1]), dot(t[2], t[2]))));
}

// How far any point of a patch lies from its middle.
float radius_of(Pair pair, Patch item, mat3 corners, vec3 middle) {
    Cluster cluster = load_cluster(pair.a, triangle_of(item) / CLUSTER_TRIANGLES);
    float radius = farthest_corner(corners, middle);
    for (uint index = 0u; index < (is_part(item) ? 0u : cluster.vertex_count); index++) {
        uvec4 vertex = skinned_row(cluster, index);
        radius = (vertex.w & item.which) != 0u ? max(radius, distance(xyz(vertex) - pair.offset, middle)) : radius;
    }
    return radius;
}

// A quicker `nearest_on`, to well within the precision of a depth.
float squared_gap(mat3 t, vec3 point) {
    t = shifted(t, -point);
    float least = HUGE;
    [[unroll]] for (int n = 0; n < 3; n++) {
        vec3 on_edge = mix(t[n], t[(n + 1) % 3], fraction_along(t[n], t[(n + 1) % 3], vec3(0.0)));
        least = min(least, dot(on_edge, on_edge));
    }
    vec3 one = t[1] - t[0], other = t[2] - t[0], normal = cross(one, other);
    float area = dot(normal, normal), height = dot(normal, t[0]);
    bool is_over = area > 1e-10 * dot(one, one) * dot(other, other) && smallest(areas_around(t, normal, vec3(0.0))) >= 0.0;
    return is_over ? min(least, height * (height / area)) : least;
}

// The distance to one triangle is convex, so no point of another lies further from it than a corner does.
float farthest_from(mat3 triangle, mat3 other) {
    return sqrt(max(squared_gap(triangle, other[0]), max(squared_gap(triangle, other[1]), squared_gap(triangle, other[2]))));
}

// Brings the nearest triangle so far up to date with some of a cluster's.
void find_nearer(Cluster cluster, uint node, uint triangles, vec3 point, inout float least_squared_gap, inout uint nearest) {
    while (triangles != 0u) {
        uint triangle = pop_bit(triangles);
        float gap = squared_gap(load_triangle(cluster, triangle), point);
        nearest = gap < least_squared_gap ? node * CLUSTER_TRIANGLES + triangle : nearest;
        least_squared_gap = min(least_squared_gap, gap);
    }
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
    uint key;
};

const float PRUNED = -HUGE;

Sample load_sample(uint row) {
    uvec4 place = frame_row(row + 1u), verdict = frame_row(row + 2u);
    Patch item;
    load_item(row, item);
    return Sample(item, xyz(place), uintBitsToFloat(verdict.x), place.w, verdict.y);
}

void store_verdict(uint row, float depth, uint key) { frame[row + 2u].xy = uvec2(floatBitsToUint(depth), key); }

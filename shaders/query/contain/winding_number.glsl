// The inside test: the generalised winding number of an actor's walls, the triangles that can enclose something.
//
// That number is the sum of all walls' solid angles, over 4 pi. A triangle's solid angle is
// 4 pi if the ray along +Z passes through it (negative from the front), plus one term for each
// edge: the solid angle of that edge joined to the point at infinity along -Z. The terms of shared
// edges cancel. So only the triangles on the ray and the open edges count, and the sum is exact.
// libigl's `winding_number_antipodal` also computes it from a ray and the open edges.
//
// The walls fall into up to 32 groups of whole shells, and `groups` has a bit for each. A group that does not surround
// a point cannot hold it, and is skipped.

#ifndef WINDING_NUMBER_GLSL
#define WINDING_NUMBER_GLSL

#include "bvh/slabs.glsl"
#include "resources/kernel.glsl"

// Winding numbers are summed in fixed point, so that order does not matter.
const float WINDING_SCALE = 1048576.0;

uint fixed_winding(float winding) { return uint(int(round(winding * WINDING_SCALE))); }
bool says_inside(uint winding) { return abs(float(int(winding))) > 0.5 * WINDING_SCALE; }

// The ray that runs from a point along +Z.
Box ray_from(vec3 point) { return Box(point, vec3(point.xy, HUGE)); }

// Whether a node has walls of these groups on the ray, or open edges of theirs.
bool adds_to_winding(Actor actor, uint index, vec3 point, uint groups) {
    Box box = load_box(actor, index);
    Node node = load_node(actor, index);
    return !is_empty(box) && ((overlap(ray_from(point), box) ? node.wall_groups : node.open_groups) & groups) != 0u;
}

// The groups of walls that may hold some point of a box.
//
// A closed group reaches into all eight octants around a point that it holds. An open one at least
// reaches past it both ways along each axis. The coarse nodes are one whole level of the BVH.
uint groups_around(Actor actor, Box place) {
    // Octants with x low, then with x high. In each, bit 0 of the index is for y and bit 1 for z.
    uvec4 west = uvec4(0u), east = uvec4(0u);
    uint count = overlap(place, load_box(actor, actor.root)) ? actor.coarse_node_count : 0u;
    for (uint node = actor.first_coarse_node; node < actor.first_coarse_node + count; node++) {
        Box box = load_box(actor, node);
        uvec3 groups = uvec3(load_node(actor, node).wall_groups);
        uvec3 low = mix(uvec3(0u), groups, lessThanEqual(box.low, place.high));
        uvec3 high = mix(uvec3(0u), groups, greaterThanEqual(box.high, place.low));
        uvec4 quadrants = uvec4(low.y, high.y, low.y, high.y) & uvec4(low.zz, high.zz);
        west |= quadrants & low.x;
        east |= quadrants & high.x;
    }
    uvec4 both = west & east, either = west | east;
    uint along_x = (west.x | west.y | west.z | west.w) & (east.x | east.y | east.z | east.w);
    uint along_each = along_x & (either.x | either.z) & (either.y | either.w) & (either.x | either.y) & (either.z | either.w);
    return (both.x & both.y & both.z & both.w) | (along_each & load_node(actor, actor.root).open_groups);
}

const float PI = 3.14159265;

// Exactly the opposite for the reversed edge, which a fused multiply-add would spoil.
float turn_of(vec2 from, vec2 to) {
    precise float turn = from.x * to.y - from.y * to.x;
    return turn;
}

// Whether the edge passes the ray counter-clockwise. Ties fall as if the ray were moved a hair
// along +X, and far less along +Y, so an edge and its reverse always disagree.
bool turns_left(vec2 from, vec2 to) {
    float turn = turn_of(from, to);
    if (turn != 0.0) return turn > 0.0;
    return from.y != to.y ? from.y > to.y : to.x > from.x;
}

// Over a triangle these add up to 1 or -1 if it covers the ray, and otherwise to 0.
float cover_of(vec2 from, vec2 to) {
    if (from.y <= 0.0 && to.y > 0.0 && turns_left(from, to)) return 1.0;
    if (to.y <= 0.0 && from.y > 0.0 && !turns_left(from, to)) return -1.0;
    return 0.0;
}

// length(v) - v.z, without cancellation near the ray.
float off_ray(vec3 v) { return v.z > 0.0 ? dot(v.xy, v.xy) / (length(v) + v.z) : length(v) - v.z; }

// 1, or -1 for a wall that faces inward, or 0 if the triangle is no wall of these groups.
float weight_of(uint word, uint groups) {
    bool counts = (word & IS_WALL) != 0u && (groups & 1u << ((word >> WALL_GROUP_SHIFT) & 31u)) != 0u;
    return !counts ? 0.0 : (word & IS_REVERSED) != 0u ? -1.0 : 1.0;
}

// A corner right on the ray has no bearing, so it moves as the ties do.
vec3 seen_from(vec3 point, vec3 corner) {
    vec3 way = corner - point;
    return vec3(way.xy == vec2(0.0) ? -1e-9 * abs(way.z) : way.x, way.yz);
}

mat3 seen_from(vec3 point, mat3 t) { return mat3(seen_from(point, t[0]), seen_from(point, t[1]), seen_from(point, t[2])); }

mat2x3 ends_of(OpenEdge edge, Cluster from, Cluster to) {
    return mat2x3(xyz(skinned_row(from, indices_of(edge).x)), xyz(skinned_row(to, indices_of(edge).y)));
}

// An open edge's term.
float winding_of(mat2x3 ends, vec3 point) {
    vec3 from = seen_from(point, ends[0]), to = seen_from(point, ends[1]);
    float across = abs(turn_of(from.xy, to.xy)), along = off_ray(from) * off_ray(to) + dot(from.xy, to.xy);
    float angle = across > 0.0 ? atan(across, along) : (along < 0.0 ? PI : 0.0);
    return (turns_left(from.xy, to.xy) ? -angle : angle) / (2.0 * PI);
}

// Of a triangle that is seen from the point.
float cover_of(mat3 t) { return cover_of(t[0].xy, t[1].xy) + cover_of(t[1].xy, t[2].xy) + cover_of(t[2].xy, t[0].xy); }

// Where the ray meets it, in proportion to the weight of each corner.
vec3 weights_on_ray(mat3 t) { return abs(vec3(turn_of(t[1].xy, t[2].xy), turn_of(t[2].xy, t[0].xy), turn_of(t[0].xy, t[1].xy))) + 1.0 / HUGE; }

float winding_on_ray(Cluster cluster, vec3 point, uint groups) {
    float winding = 0.0;
    for (uint left = triangles_within(cluster, slabs_of(ray_from(point))); left != 0u;) {
        uint triangle = pop_bit(left);
        mat3 t = seen_from(point, load_triangle(cluster, triangle));
        bool is_ahead = dot(weights_on_ray(t), vec3(t[0].z, t[1].z, t[2].z)) > 0.0;
        winding += is_ahead ? weight_of(triangle_word(cluster, triangle), groups) * cover_of(t) : 0.0;
    }
    return winding;
}

float winding_of_edges(Cluster cluster, vec3 point, uint groups) {
    float winding = 0.0;
    for (uint row = cluster.first_open_edge; row != NONE;) {
        OpenEdge edge = load_open_edge(row);
        if ((groups & 1u << group_of(edge)) != 0u) winding += winding_of(ends_of(edge, cluster, cluster), point);
        row = edge.next_row;
    }
    return winding;
}

// One cluster's part of the winding number, in fixed point.
uint winding_of(Cluster cluster, vec3 point, uint groups) {
    return fixed_winding(winding_on_ray(cluster, point, groups) + winding_of_edges(cluster, point, groups));
}

#endif

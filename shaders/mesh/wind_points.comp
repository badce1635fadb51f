#version 450
// Adds one cluster's part of a point's generalised winding number.
//
// That number is the sum of all walls' solid angles, over 4 pi. A triangle's solid angle is
// 4 pi if the ray along +Z passes through it (negative from the front), plus one term for each
// edge: the solid angle of that edge joined to the point at infinity along -Z. The terms of shared
// edges cancel. So only the triangles on the ray and the open edges count, and the sum is exact.

#include "mesh/winding.glsl"
#include "cull/sieve.glsl"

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

float open_edge_term(vec3 from, vec3 to) {
    float across = abs(turn_of(from.xy, to.xy)), along = off_ray(from) * off_ray(to) + dot(from.xy, to.xy);
    float angle = across > 0.0 ? atan(across, along) : (along < 0.0 ? PI : 0.0);
    return (turns_left(from.xy, to.xy) ? -angle : angle) / (2.0 * PI);
}

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    uvec4 record = frame_row(arguments.points_row + item.y);
    vec3 point = xyz(record);
    Cluster cluster = load_cluster(load_actor(item.z), item.w);
    if (!is_skinned_for(item.x, cluster)) return;

    float winding = 0.0;
    for (uint left = triangles_within(cluster, slabs_of(ray_from(point))) | cluster.open_triangles; left != 0u;) {
        uint triangle = pop_bit(left), word = triangle_word(cluster, triangle);
        bool counts = (word & IS_WALL) != 0u && (record.w & 1u << ((word >> WALL_GROUP_SHIFT) & 31u)) != 0u;
        float weight = !counts ? 0.0 : (word & IS_REVERSED) != 0u ? -1.0 : 1.0;
        mat3 t = load_triangle(cluster, triangle) - mat3(point, point, point);
        // A corner right on the ray has no bearing, so it moves as the ties do.
        for (int n = 0; n < 3; n++) t[n].x = t[n].xy == vec2(0.0) ? -1e-9 * abs(t[n].z) : t[n].x;

        float cover = cover_of(t[0].xy, t[1].xy) + cover_of(t[1].xy, t[2].xy) + cover_of(t[2].xy, t[0].xy);
        vec3 shares = abs(vec3(turn_of(t[1].xy, t[2].xy), turn_of(t[2].xy, t[0].xy), turn_of(t[0].xy, t[1].xy)));
        if (dot(shares + 1.0 / HUGE, vec3(t[0].z, t[1].z, t[2].z)) > 0.0) winding += weight * cover;

        for (uint open = counts ? (word >> OPEN_EDGES_SHIFT) & 7u : 0u; open != 0u;) {
            uint edge = pop_bit(open);
            vec3 from = edge == 0u ? t[0] : edge == 1u ? t[1] : t[2];
            vec3 to = edge == 0u ? t[1] : edge == 1u ? t[2] : t[0];
            winding += weight * open_edge_term(from, to);
        }
    }
    atomicAdd(state[arguments.windings_word + item.y], uint(int(round(winding * WINDING_SCALE))));
}

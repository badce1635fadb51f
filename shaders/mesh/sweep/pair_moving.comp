#version 450
// Pairs a triangle with those of a cluster that its plane and its edges do not rule out on a leg.
// Items are (leg, a's triangle, b's cluster, some of its triangles). It appends (leg, a's triangle, b's).

#include "mesh/sweep/moving.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Leg leg = load_leg(item.x);
    uint node_a = item.y / CLUSTER_TRIANGLES;
    vec2 span = span_of(leg, node_a, item.z);
    vec3 slack = slack_of(leg, node_a, item.z) + leg.stray;

    MovingTriangle own = load_triangle(cluster_of_a(leg, node_a), item.y % CLUSTER_TRIANGLES);
    mat3 first = shifted(at_share(own, span.x), -offset_at(leg, span.x)), last = shifted(at_share(own, span.y), -offset_at(leg, span.y));
    mat4x3 axes = axes_of(first + last);
    uint kept = item.w & triangles_within(cluster_of_b(leg, item.z), span, widened(slabs_around(first, axes), slack), widened(slabs_around(last, axes), slack));

    Run run = reserve_for(item.x, uint(bitCount(kept)));
    while (kept != 0u) put(run, uvec4(item.xy, item.z * CLUSTER_TRIANGLES + pop_bit(kept), 0u));
}

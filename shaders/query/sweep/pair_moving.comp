#version 450
// Swept slab culling, triangle against cluster: pairs a triangle with those that its plane and its edges do not rule out.

#include "query/sweep/moving.glsl"

void main() {
    SweptTriangle item;
    if (!take_item(item)) return;
    Substep substep = load_substep(item.pair);
    uint node_a = item.triangle / CLUSTER_TRIANGLES;
    vec2 span = span_of(substep, node_a, item.cluster);
    vec3 slack = slack_of(substep, node_a, item.cluster) + substep.deviation;

    MovingTriangle own = load_triangle(cluster_of_a(substep, node_a), item.triangle % CLUSTER_TRIANGLES);
    mat3 first = shifted(at_time(own, span.x), -offset_at(substep, span.x)), last = shifted(at_time(own, span.y), -offset_at(substep, span.y));
    mat4x3 axes = axes_of(first + last);
    uint kept = item.set & triangles_within(cluster_of_b(substep, item.cluster), span, widened(slabs_around(first, axes), slack), widened(slabs_around(last, axes), slack));

    Run run = reserve_for(item.pair, uint(bitCount(kept)));
    while (kept != 0u) put(run, TrianglePair(item.pair, item.triangle, item.cluster * CLUSTER_TRIANGLES + pop_bit(kept)));
}

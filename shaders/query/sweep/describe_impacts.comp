#version 450
// Gives the CPU the time, the points and the normal of each pair's first touch.

#include "query/sweep/sweep.glsl"
#include "query/result.glsl"

void main() {
    TimedTriangles item;
    if (!take_item(item)) return;
    Substep substep = load_substep(item.pair);
    float time = uintBitsToFloat(item.time_bits);
    TrianglePair both = TrianglePair(item.pair, item.a, item.b);
    uint key = key_at(substep, time, both);
    if (arguments.lists_every_touch == 0u && key != best_key(substep.start, IMPACT)) return;

    MovingPair triangles = load_moving_pair(substep, both);
    mat3 now_a = at_time(triangles.a, time), now_b = at_time(triangles.b, time);
    ClosestPoints nearest = touching_points(now_a, now_b, triangles.tolerance);
    // Triangles that cross from the start have nothing to part them.
    vec4 gap = widest_gap(now_a, now_b);
    vec3 normal = gap.w > 0.0 ? -gap.xyz : outward_of_b(substep.start, now_a, now_b);
    Spot a = spot_on(substep.start.a, substep.end.a, time, item.a, barycentric_at(now_a, nearest.on_a), nearest.on_a, NONE);
    Spot b = spot_on(substep.start.b, substep.end.b, time, item.b, barycentric_at(now_b, nearest.on_b), nearest.on_b - offset_at(substep, time), NONE);
    QueryResult result = result_of(item.pair, IMPACT, key, nearest.on_a, nearest.on_b, normal, a, b);
    result.time = time;
    report(result, target);
}

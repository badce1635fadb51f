#version 450
// Gives the CPU a `Meeting` for each pair's nearest triangles. Items are (pair, a's triangle, b's, rank).

#include "mesh/distance/approach.glsl"
#include "mesh/meeting.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.x);
    if (item.w != best_rank(pair, HOW_NEAR)) return;
    TrianglePair triangles = load_triangle_pair(pair, item);
    Approach nearest = nearest_between(triangles);
    Spot a = spot_on(pair.a, item.y, shares_at(triangles.a, nearest.on_a), nearest.on_a, NONE);
    Spot b = spot_on(pair.b, item.z, shares_at(triangles.b, nearest.on_b), nearest.on_b - pair.offset, NONE);
    report(meeting_of(item.x, HOW_NEAR, item.w, nearest.on_a, nearest.on_b, vec3(0.0), a, b), target);
}

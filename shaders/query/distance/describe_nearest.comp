#version 450
// Gives the CPU the closest points of each pair's nearest triangles.

#include "query/distance/triangles.glsl"
#include "query/result.glsl"

void main() {
    MeasuredTriangles item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.pair);
    if (item.key != best_key(pair, DISTANCE)) return;
    Triangles triangles = load_triangles(pair, TrianglePair(item.pair, item.a, item.b));
    ClosestPoints nearest = nearest_between(triangles);
    Spot a = spot_on(pair.a, item.a, barycentric_at(triangles.a, nearest.on_a), nearest.on_a, NONE);
    Spot b = spot_on(pair.b, item.b, barycentric_at(triangles.b, nearest.on_b), nearest.on_b - pair.offset, NONE);
    report(result_of(item.pair, DISTANCE, item.key, nearest.on_a, nearest.on_b, vec3(0.0), a, b), target);
}

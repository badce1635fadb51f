// The nearest points of a pair of triangles.

#include "query/triangle_pair.glsl"
#include "resources/kernel.glsl"
#include "resources/atomic_keys.glsl"
#include "common/closest_points.glsl"

ClosestPoints nearest_between(Triangles triangles) {
    mat2x3 edges;
    return nearest_between(triangles.a, triangles.b, unit_normal(triangles.a), unit_normal(triangles.b), edges);
}

// The nearest points of a pair of triangles.

#include "mesh/triangle_pair.glsl"
#include "resources/kernel.glsl"
#include "resources/ranks.glsl"
#include "common/nearest.glsl"

Approach nearest_between(TrianglePair triangles) {
    mat2x3 edges;
    return nearest_between(triangles.a, triangles.b, unit_normal(triangles.a), unit_normal(triangles.b), edges);
}

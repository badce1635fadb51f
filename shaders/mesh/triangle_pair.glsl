// Loads an item of the form (pair, a's triangle, b's triangle), in a's coordinates.

#ifndef TRIANGLE_PAIR_GLSL
#define TRIANGLE_PAIR_GLSL

#include "resources/records.glsl"
#include "common/triangle.glsl"

struct TrianglePair {
    mat3 a;
    mat3 b;
    vec3 tolerance;
};

mat3 load_triangle(Actor actor, uint triangle) {
    return load_triangle(load_cluster(actor, triangle / CLUSTER_TRIANGLES), triangle % CLUSTER_TRIANGLES);
}

TrianglePair load_triangle_pair(Pair pair, uvec4 item) {
    mat3 a = load_triangle(pair.a, item.y), b = load_triangle(pair.b, item.z);
    return TrianglePair(a, shifted(b, pair.offset), touch_tolerance(a, b));
}

#endif

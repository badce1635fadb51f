// Loads the corners of a pair of triangles, in a's coordinates.

#ifndef TRIANGLE_PAIR_GLSL
#define TRIANGLE_PAIR_GLSL

#include "resources/kernel.glsl"
#include "common/triangle.glsl"

struct Triangles {
    mat3 a;
    mat3 b;
    vec3 tolerance;
};

mat3 load_triangle(Actor actor, uint triangle) {
    return load_triangle(load_cluster(actor, triangle / CLUSTER_TRIANGLES), triangle % CLUSTER_TRIANGLES);
}

Triangles load_triangles(Pair pair, TrianglePair item) {
    mat3 a = load_triangle(pair.a, item.a), b = load_triangle(pair.b, item.b);
    return Triangles(a, shifted(b, pair.offset), touch_tolerance(a, b));
}

#endif

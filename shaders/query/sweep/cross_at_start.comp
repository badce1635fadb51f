#version 450
// Keeps the triangles that cross when the motion starts.

#include "resources/kernel.glsl"
#include "bvh/substep.glsl"
#include "query/intersect/separating_axes.glsl"
#include "query/triangle_pair.glsl"

void main() {
    TimedTriangles item;
    if (!take_item(item)) return;
    Substep substep = load_substep(item.pair);
    if (item.time_bits != 0u || substep.from != 0.0) return;
    TrianglePair both = TrianglePair(item.pair, item.a, item.b);
    Triangles triangles = load_triangles(substep.start, both);
    if (triangles_touch(triangles.a, triangles.b, triangles.tolerance)) append(both);
}

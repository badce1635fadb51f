#version 450
// Keeps the triangles that cross when the motion starts. Items are as `advance_triangles` left them.

#include "resources/kernel.glsl"
#include "cull/legs.glsl"
#include "mesh/separation.glsl"
#include "mesh/triangle_pair.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Leg leg = load_leg(item.x);
    if (item.w != 0u || leg.from != 0.0) return;
    TrianglePair triangles = load_triangle_pair(leg.start, item);
    if (triangles_touch(triangles.a, triangles.b, triangles.tolerance)) append(item);
}

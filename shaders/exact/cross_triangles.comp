#version 450
// Tests triangle against triangle. Items are (pair, a's triangle, b's), and so are those it appends.

#include "common/kernel.glsl"
#include "exact/separation.glsl"
#include "exact/triangle_pair.glsl"

#define LISTS_CROSSINGS (arguments.x != 0u)

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.x);
    TrianglePair triangles = load_triangle_pair(pair, item);
    // Where two meshes of one actor share a corner, a seam parts as a triangle shrinks. An overlap stays.
    if (pair.a.index == pair.b.index && share_a_corner(triangles.a, triangles.b)) {
        triangles.a = shifted(0.5 * triangles.a, triangles.a * vec3(0.5 / 3.0));
    }
    if (triangles_touch(triangles.a, triangles.b, triangles.tolerance)) {
        raise(item.x, SURFACES_CROSS);
        if (LISTS_CROSSINGS) append(item);
    }
}

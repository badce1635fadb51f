#version 450
// Names the crossings of mixed triangles. Items are (pair, a's triangle, b's).

#include "mesh/contact_table.glsl"
#include "mesh/crossing.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.x);
    TrianglePair triangles = load_triangle_pair(pair, item);
    Segment segment = shared_segment(triangles);
    vec3 middle = 0.5 * (segment.start + segment.end);
    Bone a = heaviest_bone(pair.a, item.y, shares_at(triangles.a, middle), NONE);
    Bone b = heaviest_bone(pair.b, item.z, shares_at(triangles.b, middle), NONE);
    append(uvec4(item.xyz, both_bones(a.node, b.node)));
}

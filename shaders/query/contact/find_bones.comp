#version 450
// Finds the bones at the crossings of mixed triangles: those in which more than one bone has the most weight somewhere.

#include "query/contact/table.glsl"
#include "query/contact/crossing.glsl"

void main() {
    TrianglePair item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.pair);
    Triangles triangles = load_triangles(pair, item);
    Segment segment = shared_segment(triangles);
    vec3 middle = 0.5 * (segment.start + segment.end);
    Bone a = heaviest_bone(pair.a, item.a, barycentric_at(triangles.a, middle), NONE);
    Bone b = heaviest_bone(pair.b, item.b, barycentric_at(triangles.b, middle), NONE);
    append(BoneCrossing(item.pair, item.a | WAS_MIXED, item.b, both_bones(a.node, b.node)));
}

#version 450
// Reports the crossing that stands for its pair's deepest point if nothing is buried.

#include "query/contact/crossing.glsl"
#include "resources/atomic_keys.glsl"

void main() {
    TrianglePair item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.pair);
    Triangles triangles = load_triangles(pair, item);
    vec3 point = shared_segment(triangles).start;
    report(result_of(item.pair, DEPTH, key_of_crossing(item), point, point, -outward_of_b(pair, triangles.a, triangles.b), NO_SPOT, NO_SPOT), target);
}

#version 450
// Reports the crossing that stands for its pair's deepest point if nothing is buried. Items are (pair, a's triangle, b's).

#include "mesh/crossing.glsl"
#include "resources/ranks.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.x);
    TrianglePair triangles = load_triangle_pair(pair, item);
    vec3 point = shared_segment(triangles).start;
    report(meeting_of(item.x, HOW_DEEP, rank_of_crossing(item), point, point, -outward_of_b(pair, triangles.a, triangles.b), NO_SPOT, NO_SPOT), target);
}

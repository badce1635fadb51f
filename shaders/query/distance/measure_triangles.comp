#version 450
// Triangle-to-triangle distance. It appends those that may be their pair's nearest.

#include "query/distance/triangles.glsl"

void main() {
    TrianglePair item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.pair);
    uint key = pack_key(sqrt(nearest_between(load_triangles(pair, item)).squared_gap), uvec3(item.a, item.b, 0u));
    if (key <= atomicMin(frame[pair.keys_row][DISTANCE], key)) append(MeasuredTriangles(item.pair, item.a, item.b, key));
}

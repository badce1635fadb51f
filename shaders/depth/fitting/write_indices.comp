#version 450
// Writes the kept triangles to the index buffer, as places in `cluster_vertices`.
// Items are (pair, cluster * PAIR_DRAWS + draw, the triangles as bits, their first index within the draw).

#include "depth/fitting/fitting.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    uint draw = item.y % PAIR_DRAWS, command = draw_word(item.x, draw);
    if (state[command + INDEX_COUNT] == 0u) return;
    Pair pair = load_pair(item.x);
    Cluster cluster = load_cluster(draw % 2u == 0u ? pair.a : pair.b, item.y / PAIR_DRAWS);

    uint word = state[command + FIRST_INDEX] + item.w;
    for (uint left = item.z; left != 0u; word += 3u) {
        uvec3 indices = cluster.first_vertex + load_corners(cluster, pop_bit(left));
        state[word] = indices.x;
        state[word + 1u] = indices.y;
        state[word + 2u] = indices.z;
    }
}

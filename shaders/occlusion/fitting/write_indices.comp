#version 450
// Writes the kept triangles to the index buffer, as places in `cluster_vertices`.

#include "occlusion/fitting/fitting.glsl"

void main() {
    DrawnSet item;
    if (!take_item(item)) return;
    uint draw = item.cluster_and_draw % PAIR_DRAWS, command = draw_word(item.pair, draw);
    if (state[command + INDEX_COUNT] == 0u) return;
    Pair pair = load_pair(item.pair);
    Cluster cluster = load_cluster(draw % 2u == 0u ? pair.a : pair.b, item.cluster_and_draw / PAIR_DRAWS);

    uint word = state[command + FIRST_INDEX] + item.first_index;
    for (uint left = item.set; left != 0u; word += 3u) {
        uvec3 indices = cluster.first_vertex + load_corners(cluster, pop_bit(left));
        state[word] = indices.x;
        state[word + 1u] = indices.y;
        state[word + 2u] = indices.z;
    }
}

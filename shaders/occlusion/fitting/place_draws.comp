#version 450
// Gives each indirect draw of a pair its range of the index buffer. `target` counts that buffer's triangles.

#include "occlusion/fitting/fitting.glsl"

void main() {
    NodePair item;
    if (!take_item(item)) return;
    for (uint draw = 0u; draw < PAIR_DRAWS; draw++) {
        uint word = draw_word(item.pair, draw);
        uint triangles = state[word + INDEX_COUNT] / 3u, first;
        if (triangles == 0u) continue;
        if (reserve_run(target.header_word + HEADER_COUNT, target.capacity, triangles, first)) {
            state[word + INSTANCE_COUNT] = 1u;
            state[word + FIRST_INDEX] = arguments.indices_word + 3u * first;
        } else {
            state[word + INDEX_COUNT] = 0u;
            raise(item.pair, OVERFLOWED);
        }
    }
}

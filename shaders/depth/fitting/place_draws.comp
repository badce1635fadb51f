#version 450
// Gives each draw its run of the index buffer, whose triangles `target` counts. Items are (pair, ...).

#include "depth/fitting/fitting.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    for (uint draw = 0u; draw < PAIR_DRAWS; draw++) {
        uint word = draw_word(item.x, draw);
        uint triangles = state[word + INDEX_COUNT] / 3u, first;
        if (triangles == 0u) continue;
        if (reserve_run(target.header_word + HEADER_COUNT, target.capacity, triangles, first)) {
            state[word + INSTANCE_COUNT] = 1u;
            state[word + FIRST_INDEX] = arguments.indices_word + 3u * first;
        } else {
            state[word + INDEX_COUNT] = 0u;
            raise(item.x, OVERFLOWED);
        }
    }
}

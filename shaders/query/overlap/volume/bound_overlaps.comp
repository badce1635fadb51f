#version 450
// Finds the box around each pair's buried surface, along the views' axes.

#include "query/overlap/volume/grids.glsl"

void main() {
    uint row;
    BuriedCluster buried;
    if (!take_buried(row, buried) || (buried.flags & FOR_VOLUME) == 0u || is_empty(buried.box)) return;
    Box box = moved(buried.box, view_matrix(load_pair(buried.pair), buried.side, ALONG_AXES));
    uvec3 low = to_ordered(-box.low), high = to_ordered(box.high);
    uint word = load_volume(buried.pair).sums_word;
    [[unroll]] for (uint axis = 0u; axis < 3u; axis++) {
        atomicMax(state[word + axis], low[axis]);
        atomicMax(state[word + 3u + axis], high[axis]);
    }
}

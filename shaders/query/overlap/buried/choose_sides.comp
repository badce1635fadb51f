#version 450
// Settles on which side of a part the other is buried.

#include "query/overlap/buried/sides.glsl"

void main() {
    uint row;
    BuriedCluster buried;
    if (!take_buried(row, buried)) return;
    bool is_nearer_in_front = state[reach_word(buried, true)] < state[reach_word(buried, false)];
    if ((buried.flags & BURIED_ON_NEARER_SIDE) != 0u && is_nearer_in_front) buried.flags |= BURIED_IN_FRONT;
    if ((buried.flags & BURIED_IN_FRONT) != 0u) buried.whole = buried.in_front;
    store_buried(row, buried);
}

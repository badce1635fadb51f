#version 450
// Keeps the nodes of the pairs that overlap, and marks each actor in which one of them may be buried.

#include "bvh/whole.glsl"

void main() {
    InnerNode item;
    if (!take_item(item) || !is_raised(item.pair, OVERLAPS)) return;
    atomicOr(state[arguments.marks_word + turned(load_pair(item.pair), item.side != 0u).b.index], 1u);
    append(item);
}

#version 450
// Marks each actor in which another may be buried.

#include "bvh/whole.glsl"

void main() {
    InnerNode item;
    if (take_item(item)) atomicOr(state[arguments.marks_word + turned(load_pair(item.pair), item.side != 0u).b.index], 1u);
}

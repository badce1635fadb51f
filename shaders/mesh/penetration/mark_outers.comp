#version 450
// Marks each actor in which another may be buried. Items are as for `descend_buried`.

#include "mesh/penetration/outers.glsl"

void main() {
    uvec4 item;
    if (take_item(item)) atomicOr(state[arguments.marks_word + turned(load_pair(item.x), item.y != 0u).b.index], 1u);
}

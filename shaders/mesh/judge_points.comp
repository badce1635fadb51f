#version 450
// A point is inside where the winding number exceeds one half. Items are as `seed_points` left them.

#include "mesh/winding.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    if (says_inside(state[arguments.windings_word + item.y])) raise(item.x, item.z == load_pair(item.x).b.index ? A_INSIDE_B : B_INSIDE_A);
}

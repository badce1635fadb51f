#version 450
// Tells each leg's pair that it has touched, or that the leg lost work. Items are (leg, ...).

#include "mesh/sweep/sweep.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    uint pair = frame_row(load_pair(item.x).ranks_row).w;
    uint flags = state[flags_word + item.x] & (OVERFLOWED | TOUCHED_IN_MOTION);
    if (flags != 0u) atomicOr(state[arguments.pair_flags_word + pair], flags);
}

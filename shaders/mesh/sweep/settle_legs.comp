#version 450
// Tells each leg's pair that it has touched, or that the leg lost work. Items are (leg, ...).

#include "mesh/sweep/sweep.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    uvec4 ranks = frame_row(load_pair(item.x).ranks_row);
    uint flags = (state[flags_word + item.x] & OVERFLOWED) | (least_of(ranks[WHEN]) <= 1.0 ? TOUCHED_IN_MOTION : 0u);
    if (flags != 0u) atomicOr(state[arguments.pair_flags_word + ranks.w], flags);
}

#version 450
// Tells each substep's pair that it has touched, or that the substep lost work to a full list.

#include "query/sweep/sweep.glsl"

void main() {
    NodePair item;
    if (!take_item(item)) return;
    uint pair = frame_row(load_pair(item.pair).keys_row).w;
    uint flags = state[flags_word + item.pair];
    flags = (flags & TOUCHED_IN_MOTION) | (has_lost_work(flags) ? OVERFLOWED : 0u);
    if (flags != 0u) atomicOr(state[arguments.pair_flags_word + pair], flags);
}

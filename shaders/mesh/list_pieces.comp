#version 450
// Where surfaces do not cross, lists the pieces whose limb reaches the other actor's box.
// Items are (pair, A_INSIDE_B or B_INSIDE_A, the first of up to 32 pieces, how many).
// It appends (pair, A_INSIDE_B or B_INSIDE_A, piece).

#include "resources/kernel.glsl"

void main() {
    uvec4 item;
    if (!take_item(item) || is_raised(item.x, SURFACES_CROSS)) return;
    Pair pair = load_pair(item.x);
    bool a_is_inner = item.y == A_INSIDE_B;
    Actor inner = a_is_inner ? pair.a : pair.b, outer = a_is_inner ? pair.b : pair.a;
    Box around = shifted(load_box(outer, outer.root), a_is_inner ? pair.offset : -pair.offset);

    uint kept = 0u;
    for (uint n = 0u; n < item.w; n++) {
        if (overlap(load_box(inner, load_piece(inner, item.z + n).limb), around)) kept |= 1u << n;
    }
    Run run = reserve_for(item.x, uint(bitCount(kept)));
    while (kept != 0u) put(run, uvec4(item.xy, item.z + pop_bit(kept), 0u));
}

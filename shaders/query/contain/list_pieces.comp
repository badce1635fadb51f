#version 450
// Where no crossing has been found yet, lists the connected pieces whose joint subtree reaches the other actor's box.

#define FULL_LIST POINTS_OVERFLOWED
#include "resources/kernel.glsl"

void main() {
    PieceRange item;
    if (!take_item(item) || is_raised(item.pair, SURFACES_CROSS)) return;
    Pair pair = load_pair(item.pair);
    bool a_is_inner = item.flag == A_INSIDE_B;
    Actor inner = a_is_inner ? pair.a : pair.b, outer = a_is_inner ? pair.b : pair.a;
    Box around = shifted(load_box(outer, outer.root), a_is_inner ? pair.offset : -pair.offset);

    uint kept = 0u;
    for (uint n = 0u; n < item.count; n++) {
        if (overlap(load_box(inner, load_piece(inner, item.first + n).subtree), around)) kept |= 1u << n;
    }
    Run run = reserve_for(item.pair, uint(bitCount(kept)));
    while (kept != 0u) put(run, InnerPiece(item.pair, item.flag, item.first + pop_bit(kept)));
}

#version 450
// Seats the longest crossing of each pair of bones. Ties go to the lowest triangles, so the winner
// does not depend on the order in which invocations ran.

#include "mesh/contact_table.glsl"

bool beats(uint index, uint rival_index) {
    Crossing own = crossing_at(index), rival = crossing_at(rival_index);
    // Lengths are not negative, so their bits sort as they do.
    uvec2 spans = floatBitsToUint(vec2(own.span, rival.span));
    if (spans.x != spans.y) return spans.x > spans.y;
    return own.triangle_a != rival.triangle_a ? own.triangle_a < rival.triangle_a : own.triangle_b < rival.triangle_b;
}

// Gives the seat's holder.
uint take_if_empty(uint seat, uint crossing) {
    uint found = atomicCompSwap(state[seat], 0u, crossing + 1u);
    return found == 0u ? crossing : found - 1u;
}

void main() {
    uint crossing;
    if (!take_index(crossing)) return;
    uvec2 key = key_of(crossing);
    uint tries = 0u, holder = take_if_empty(seat_word(key, 0u), crossing);
    while (key_of(holder) != key) holder = take_if_empty(seat_word(key, ++tries), crossing);
    while (beats(crossing, holder)) {
        uint found = atomicCompSwap(state[seat_word(key, tries)], holder + 1u, crossing + 1u) - 1u;
        holder = found == holder ? crossing : found;
    }
}

#version 450
// Seats one named crossing of each pair of bones: that of the lowest triangles, so that the winner does not
// depend on the order in which invocations ran.

#include "mesh/seats.glsl"
#define ARGUMENTS Seats

#include "mesh/contact_table.glsl"

bool beats(uvec4 own, uvec4 rival) { return own.y != rival.y ? own.y < rival.y : own.z < rival.z; }

void main() {
    uint index;
    if (!take_index(index)) return;
    uvec4 own = crossing_at(arguments, index);
    uint tries = 0u, expected = 0u;
    for (bool is_settled = false; !is_settled;) {
        uint found = atomicCompSwap(state[seat_word(arguments, own.xw, tries)], expected, index + 1u);
        uvec4 rival = found == expected ? own : crossing_at(arguments, found - 1u);
        bool is_own_seat = rival.xw == own.xw;
        is_settled = is_own_seat && !beats(own, rival);
        expected = is_own_seat ? found : 0u;
        tries += uint(!is_own_seat);
    }
}

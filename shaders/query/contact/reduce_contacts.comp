#version 450
// Contact reduction: keeps one crossing for each pair of bones, in a lock-free hash table. That of the lowest
// triangles wins, so that the winner does not depend on the order in which invocations ran.

#include "query/contact/table_layout.glsl"
#define ARGUMENTS ContactTable

#include "query/contact/table.glsl"

bool beats(BoneCrossing own, BoneCrossing rival) { return own.a != rival.a ? own.a < rival.a : own.b < rival.b; }

void main() {
    uint index;
    if (!take_index(index)) return;
    BoneCrossing own = crossing_at(arguments, index);
    uint tries = 0u, expected = 0u;
    for (bool is_settled = false; !is_settled;) {
        uint found = atomicCompSwap(state[entry_word(arguments, key_of(own), tries)], expected, index + 1u);
        BoneCrossing rival = found == expected ? own : crossing_at(arguments, found - 1u);
        bool is_own_entry = key_of(rival) == key_of(own);
        is_settled = is_own_entry && !beats(own, rival);
        expected = is_own_entry ? found : 0u;
        tries += uint(!is_own_entry);
    }
}

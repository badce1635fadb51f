// A hash table with one seat for each pair of bones of each pair of actors.
// A seat holds the index of a crossing, plus one. The table is at most half full.

struct Seats {
    uint first_word;
    // A power of two, or 0 if no contact is to count as known.
    uint count;
    uint crossings_row;
};
#define ARGUMENTS Seats

#include "common/hash.glsl"
#include "resources/answers.glsl"
#include "resources/kernel.glsl"

uint both_bones(uint bone_a, uint bone_b) { return bone_a << 16u | bone_b; }

Crossing crossing_at(uint index) { return load_crossing(List(NONE, arguments.crossings_row, 0u), index); }

// The pair and its bones.
uvec2 key_of(uint index) {
    Crossing crossing = crossing_at(index);
    return uvec2(crossing.pair, crossing.bones);
}

uint seat_word(uvec2 key, uint tries) { return arguments.first_word + ((hash(uvec3(key, 0u)) + tries) & (arguments.count - 1u)); }

// The crossing that has a key's seat, or NONE. Only for a pass in which no seat changes.
uint holder_of(uvec2 key) {
    uint holder = arguments.count == 0u ? NONE : state[seat_word(key, 0u)] - 1u;
    for (uint tries = 1u; holder != NONE && key_of(holder) != key; tries++) holder = state[seat_word(key, tries)] - 1u;
    return holder;
}

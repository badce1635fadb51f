// A hash table with one seat for each pair of bones of each pair of actors.
//
// A seat holds the index of a named crossing, plus one. The table is at most half full. A named crossing is
// (pair, a's triangle, b's, both bones).

#include "common/hash.glsl"
#include "mesh/seats.glsl"
#include "resources/kernel.glsl"

uint both_bones(uint bone_a, uint bone_b) { return bone_a << 16u | bone_b; }

uvec4 crossing_at(Seats seats, uint index) { return frame_row(seats.crossings_row + index); }

// A key is the pair and its bones.
uint seat_word(Seats seats, uvec2 key, uint tries) { return seats.first_word + ((hash(uvec3(key, 0u)) + tries) & (seats.count - 1u)); }

// The crossing that has a key's seat, or NONE. Only for a pass in which no seat changes.
uint holder_of(Seats seats, uvec2 key) {
    uint holder = seats.count == 0u ? NONE : state[seat_word(seats, key, 0u)] - 1u;
    for (uint tries = 1u; holder != NONE && crossing_at(seats, holder).xw != key; tries++) {
        holder = state[seat_word(seats, key, tries)] - 1u;
    }
    return holder;
}

// The contact table: a hash table, with linear probing, that has one entry for each pair of bones of each pair of actors.
//
// An entry holds the index of a `BoneCrossing`, plus one. The table is at most half full.

#include "common/hash.glsl"
#include "query/contact/table_layout.glsl"
#include "resources/kernel.glsl"

// A bit of a crossing's `a`, so that those of mixed triangles lose to the others. Only those are worth a mark.
const uint WAS_MIXED = 0x80000000u;

uint both_bones(uint bone_a, uint bone_b) { return bone_a << 16u | bone_b; }

BoneCrossing crossing_at(ContactTable table, uint index) {
    BoneCrossing crossing;
    load_item(table.crossings_row + index, crossing);
    return crossing;
}

uvec2 key_of(BoneCrossing crossing) { return uvec2(crossing.pair, crossing.bones); }

uint entry_word(ContactTable table, uvec2 key, uint tries) { return table.first_word + ((hash(uvec3(key, 0u)) + tries) & (table.count - 1u)); }

// The index in a key's entry, or NONE. Only for a pass in which no entry changes.
uint find_crossing(ContactTable table, uvec2 key) {
    uint found = state[entry_word(table, key, 0u)] - 1u;
    for (uint tries = 1u; found != NONE && key_of(crossing_at(table, found)) != key; tries++) {
        found = state[entry_word(table, key, tries)] - 1u;
    }
    return found;
}

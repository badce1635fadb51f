#version 450
// Passes on one round's share of the node pairs, but for those that could only give what is known.
// Items are (pair, a's node, b's). It appends them with whether the contact of their bones is known.
//
// Bodies that collide mostly do so in many places. So a small first round settles most of them,
// and the rest of their clusters are never paired or skinned.

struct Round {
    // The table of contacts, as in `Seats`. Without one, a pair that is known to cross is settled.
    uint first_word;
    uint count;
    uint crossings_row;
    // The round's share, in 256ths.
    uint first_lot;
    uint end_lot;
};
#define ARGUMENTS Round

#include "mesh/contact_table.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    uint lot = hash(uvec3(item.yz, 1u)) >> 24u;
    if (lot < arguments.first_lot || lot >= arguments.end_lot) return;

    bool is_known = is_raised(item.x, SURFACES_CROSS), is_mixed = false;
    if (is_known && arguments.count != 0u) {
        Pair pair = load_pair(item.x);
        Node a = load_node(pair.a, item.y), b = load_node(pair.b, item.z);
        is_known = a.bone != NONE && b.bone != NONE && holder_of(uvec2(item.x, both_bones(a.bone, b.bone))) != NONE;
        is_mixed = (a.mixed_children | b.mixed_children) != 0u;
    }
    if (!is_known || is_mixed) append(uvec4(item.xyz, uint(is_known)));
}

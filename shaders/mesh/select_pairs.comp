#version 450
// Passes on one round's share of the pairs of parents, by their actors' flags.
// Items are (pair, a's node, b's).
//
// Bodies that collide mostly do so in many places. So a small first round settles most of them,
// and the rest of their clusters are never paired or skinned.

struct Round {
    // The share, in 256ths.
    uint first_lot;
    uint end_lot;
    // Only the pairs with none of these flags or, if `wants_raised`, only those with any.
    uint flags;
    uint wants_raised;
};
#define ARGUMENTS Round

#include "common/hash.glsl"
#include "resources/kernel.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    uint lot = hash(uvec3(item.yz, 1u)) >> 24u;
    if (arguments.first_lot <= lot && lot < arguments.end_lot && is_raised(item.x, arguments.flags) == (arguments.wants_raised != 0u)) append(item);
}

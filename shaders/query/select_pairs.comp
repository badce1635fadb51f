#version 450
// Passes on the items of one round: those in its range of hash buckets, and whose task has or lacks some flags.
//
// Bodies that collide mostly do so in many places. So a small first round settles most of them,
// and the rest of their clusters are never paired or skinned.

struct Round {
    // Of 256.
    uint first_bucket;
    uint end_bucket;
    // Only the pairs with none of these flags or, if `wants_raised`, only those with any.
    uint flags;
    uint wants_raised;
};
#define ARGUMENTS Round

#include "common/hash.glsl"
#include "resources/kernel.glsl"

void main() {
    AnyItem item;
    if (!take_item(item)) return;
    uint bucket = hash(uvec3(item.first, item.second, 1u)) >> 24u;
    if (arguments.first_bucket <= bucket && bucket < arguments.end_bucket && is_raised(item.task, arguments.flags) == (arguments.wants_raised != 0u)) append(item);
}

#version 450
// Gives the CPU each crossing's segment, bones and normal.

struct DescribeCrossings {
    // Without this, the items' bones are not read.
    uint has_bones;
};
#define ARGUMENTS DescribeCrossings

#include "query/contact/crossing.glsl"

void main() {
    BoneCrossing item;
    if (!take_item(item)) return;
    // Another pass may have rounded otherwise, and each pair of bones must keep its one contact.
    uvec2 bones = arguments.has_bones != 0u ? uvec2(item.bones >> 16u, item.bones & 0xffffu) : uvec2(NONE);
    report(describe_crossing(TrianglePair(item.pair, item.a, item.b), bones), target);
}

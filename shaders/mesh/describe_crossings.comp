#version 450
// Gives the CPU a `Meeting` for each item: (pair, a's triangle, b's, both bones).

struct DescribeCrossings {
    // Without this, the items' bones are not read.
    uint are_named;
};
#define ARGUMENTS DescribeCrossings

#include "mesh/crossing.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    // Another pass may have rounded otherwise, and each pair of bones must keep its one contact.
    report(describe_crossing(item, arguments.are_named != 0u ? uvec2(item.w >> 16u, item.w & 0xffffu) : uvec2(NONE)), target);
}

#version 450
// Gives the CPU a `Crossing` for each item: (pair, a's triangle, b's, both bones).

struct DescribeCrossings {
    // Without this, the items' bones are not read.
    uint are_named;
};
#define ARGUMENTS DescribeCrossings

#include "mesh/crossing.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Crossing crossing = describe(item);
    // Another pass may have rounded otherwise, and each pair of bones must keep its one contact.
    if (arguments.are_named != 0u) crossing.bones = item.w;
    Run run = reserve_for(item.x, 1u);
    if (has_room(run)) store_crossing(target.first_row + run.next * CROSSING_ROWS, crossing);
}

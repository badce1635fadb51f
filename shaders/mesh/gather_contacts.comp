#version 450
// Copies to the CPU the crossings that hold a seat or, without a table, all of them.

#include "mesh/contact_table.glsl"

void main() {
    uint crossing;
    if (!take_index(crossing)) return;
    uvec2 key = key_of(crossing);
    Run run = reserve_for(key.x, arguments.count == 0u || holder_of(key) == crossing ? 1u : 0u);
    if (!has_room(run)) return;
    for (uint row = 0u; row < CROSSING_ROWS; row++) {
        readback[target.first_row + run.next * CROSSING_ROWS + row] = frame_row(source.first_row + crossing * CROSSING_ROWS + row);
    }
}

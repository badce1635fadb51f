#version 450
// Keeps the named crossings that hold a seat.

#include "mesh/seats.glsl"
#define ARGUMENTS Seats

#include "mesh/contact_table.glsl"

void main() {
    uint index;
    if (!take_index(index)) return;
    uvec4 crossing = crossing_at(arguments, index);
    if (holder_of(arguments, crossing.xw) == index) append(crossing);
}

#version 450
// Keeps the crossings that contact reduction has left in the table.

#include "query/contact/table_layout.glsl"
#define ARGUMENTS ContactTable

#include "query/contact/table.glsl"

void main() {
    uint index;
    if (!take_index(index)) return;
    BoneCrossing crossing = crossing_at(arguments, index);
    if (find_crossing(arguments, key_of(crossing)) == index) append(crossing);
}

#version 450
// Finds when two triangles first touch on a leg. Items are (leg, a's triangle, b's).
// It appends those that may be their pair's first, with the bits of their share of the leg.

#include "mesh/sweep/sweep.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Leg leg = load_leg(item.x);
    MovingPair triangles = load_moving_pair(leg, item);
    float share = first_touch(triangles.a, triangles.b, leg.stray, arguments.nearly, triangles.tolerance);
    if (share > 1.0) return;
    // Containment need not ask then.
    if (share == 0.0) raise(item.x, SURFACES_CROSS);
    // All that touch from the start have a part in the normal.
    if (note_touch(item.x, leg, rank_at(leg, share, item)) || (share == 0.0 && leg.from == 0.0)) append(uvec4(item.xyz, floatBitsToUint(share)));
}

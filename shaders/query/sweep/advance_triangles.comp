#version 450
// Finds the time of impact of two triangles in a substep. It appends those that may be their pair's first.

#include "query/sweep/sweep.glsl"

void main() {
    TrianglePair item;
    if (!take_item(item)) return;
    Substep substep = load_substep(item.pair);
    MovingPair triangles = load_moving_pair(substep, item);
    float time = time_of_impact(triangles.a, triangles.b, substep.deviation, arguments.slop, triangles.tolerance);
    if (time > 1.0) return;
    // Containment need not ask then.
    if (time == 0.0) raise(item.pair, SURFACES_CROSS);
    // All that touch from the start have a part in the normal.
    if (note_touch(item.pair, substep, key_at(substep, time, item)) || (time == 0.0 && substep.from == 0.0)) {
        append(TimedTriangles(item.pair, item.a, item.b, floatBitsToUint(time)));
    }
}

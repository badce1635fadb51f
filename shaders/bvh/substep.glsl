// A substep is a span of a pair's motion in which every vertex moves on a straight line.
//
// Its start and its end are two pairs of actors that stand still, each bounded and skinned like any other.
// A box or a vertex in between is a mix of the two. Its time runs from 0 at the start to 1 at the end.

#ifndef SUBSTEP_GLSL
#define SUBSTEP_GLSL

#include "resources/atomic_keys.glsl"

struct Substep {
    Pair start;
    Pair end;
    // Its fractions of the whole motion.
    float from, to;
    // How far the two together may leave their straight lines.
    float deviation;
};

Substep load_substep(uint index) {
    uvec4 row = frame_row(pairs_row + index * PAIR_ROWS + 3u);
    vec3 numbers = uintBitsToFloat(row.yzw);
    return Substep(load_pair(index), load_pair(row.x), numbers.x, numbers.y, numbers.z);
}

// A touch comes before those that are known only below this time.
float time_to_beat(Substep substep) {
    return min((least_of(best_key(substep.start, IMPACT)) - substep.from) / max(substep.to - substep.from, 1.0 / HUGE), 2.0);
}

struct MovingBox {
    Box start;
    Box end;
};

// One of a's boxes in b's coordinates, widened by all that the substep may be off.
MovingBox box_of_a(Substep substep, uint node, float slack) {
    vec3 margin = substep.deviation + slack * max(abs(substep.start.offset), abs(substep.end.offset));
    return MovingBox(
        widened(shifted(load_box(substep.start.a, node), -substep.start.offset), margin),
        widened(shifted(load_box(substep.end.a, node), -substep.end.offset), margin));
}

MovingBox box_of_b(Substep substep, uint node) { return MovingBox(load_box(substep.start.b, node), load_box(substep.end.b, node)); }

// Narrows a span of time to where three gaps, given at the substep's two ends, are not positive.
void keep_closed(inout vec2 span, vec3 from, vec3 to) {
    bvec3 starts_open = greaterThan(from, vec3(0.0)), ends_open = greaterThan(to, vec3(0.0));
    vec3 closing = abs(from) / max(abs(from - to), 1.0 / HUGE);
    span.x = max(span.x, largest(mix(vec3(0.0), mix(closing, vec3(HUGE), ends_open), starts_open)));
    span.y = min(span.y, smallest(mix(vec3(1.0), closing, ends_open)));
}

// The times between which two boxes overlap. The first is the larger if they never do.
vec2 overlap_span(MovingBox a, MovingBox b) {
    vec2 span = vec2(0.0, 1.0);
    keep_closed(span, a.start.low - b.start.high, a.end.low - b.end.high);
    keep_closed(span, b.start.low - a.start.high, b.end.low - a.end.high);
    return span;
}

bool meet_before(MovingBox a, MovingBox b, float time, float slack) {
    vec2 span = overlap_span(a, b);
    return span.x <= span.y + slack && span.x < time * (1.0 + slack);
}

#endif

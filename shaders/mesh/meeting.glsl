// Gives the CPU a `Meeting`.

#ifndef MEETING_GLSL
#define MEETING_GLSL

#include "mesh/bone.glsl"
#include "resources/answers.glsl"
#include "resources/kernel.glsl"

Meeting meeting_of(uint subject, uint question, uint rank, vec3 start, vec3 end, vec3 normal, Spot a, Spot b) {
    return Meeting(subject, a.triangle, b.triangle, question, start, rank, end, 0.0, normal, a.in_bind, a.joint, b.in_bind, b.joint, a.shares, b.shares);
}

const Spot NO_SPOT = Spot(NONE, vec2(0.0), vec3(0.0), NO_INVERSE);

void report(Meeting meeting, List list) {
    Run run = reserve_for(meeting.subject, 1u, list);
    if (has_room(run)) store_meeting(list.first_row + run.next * MEETING_ROWS, meeting);
}

// The outward normal of b's triangle. One without area has none, so it borrows the other's, turned round.
vec3 outward_of_b(Pair pair, mat3 a, mat3 b) {
    vec3 normal = (pair.b.flags & ACTOR_MIRRORED) != 0u ? -unit_normal(b) : unit_normal(b);
    if (normal == vec3(0.0)) normal = (pair.a.flags & ACTOR_MIRRORED) != 0u ? unit_normal(a) : -unit_normal(a);
    return normal == vec3(0.0) ? vec3(0.0, 1.0, 0.0) : normal;
}

vec3 shares_at(mat3 triangle, vec3 point) { return nearest_on(triangle, unit_normal(triangle), point).shares; }

#endif

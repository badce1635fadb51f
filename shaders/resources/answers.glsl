// The records of probes and of answers. `src/detect/resources/records.rs` explains their fields.

#ifndef ANSWERS_GLSL
#define ANSWERS_GLSL

#include "resources/tables.glsl"

struct Probe {
    vec3 origin;
    float radius;
    vec3 direction;
    float reach;
};

Probe load_probe(uint first_row, uint index) {
    vec4 start = uintBitsToFloat(frame_row(first_row + index * PROBE_ROWS));
    vec4 path = uintBitsToFloat(frame_row(first_row + index * PROBE_ROWS + 1u));
    return Probe(start.xyz, start.w, path.xyz, path.w);
}

struct Hit {
    uint probe, triangle;
    float travel, gap;
    vec3 point;
    uint joint;
    vec3 normal;
    float first_share;
    vec3 in_bind;
    float second_share;
};

void store_hit(uint row, Hit hit) {
    readback[row] = uvec4(hit.probe, hit.triangle, floatBitsToUint(vec2(hit.travel, hit.gap)));
    readback[row + 1u] = row_of(hit.point, hit.joint);
    readback[row + 2u] = floatBitsToUint(vec4(hit.normal, hit.first_share));
    readback[row + 3u] = floatBitsToUint(vec4(hit.in_bind, hit.second_share));
}

struct Meeting {
    uint subject, triangle_a, triangle_b, question;
    vec3 start;
    uint rank;
    vec3 end;
    float share;
    vec3 normal;
    vec3 in_bind_a;
    uint joint_a;
    vec3 in_bind_b;
    uint joint_b;
    vec2 shares_a, shares_b;
};

void store_meeting(uint row, Meeting meeting) {
    readback[row] = uvec4(meeting.subject, meeting.triangle_a, meeting.triangle_b, meeting.question);
    readback[row + 1u] = row_of(meeting.start, meeting.rank);
    readback[row + 2u] = floatBitsToUint(vec4(meeting.end, meeting.share));
    readback[row + 3u] = row_of(meeting.normal, 0u);
    readback[row + 4u] = row_of(meeting.in_bind_a, meeting.joint_a);
    readback[row + 5u] = row_of(meeting.in_bind_b, meeting.joint_b);
    readback[row + 6u] = floatBitsToUint(vec4(meeting.shares_a, meeting.shares_b));
}

#endif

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
    uint bone;
    vec3 normal;
};

void store_hit(uint row, Hit hit) {
    readback[row] = uvec4(hit.probe, hit.triangle, floatBitsToUint(vec2(hit.travel, hit.gap)));
    readback[row + 1u] = row_of(hit.point, hit.bone);
    readback[row + 2u] = row_of(hit.normal, 0u);
}

struct Crossing {
    uint pair, triangle_a, triangle_b, bones;
    vec3 start;
    float first_share_a;
    vec3 end;
    float second_share_a;
    vec3 normal;
    vec2 shares_b;
};

void store_crossing(uint row, Crossing crossing) {
    readback[row] = uvec4(crossing.pair, crossing.triangle_a, crossing.triangle_b, crossing.bones);
    readback[row + 1u] = floatBitsToUint(vec4(crossing.start, crossing.first_share_a));
    readback[row + 2u] = floatBitsToUint(vec4(crossing.end, crossing.second_share_a));
    readback[row + 3u] = row_of(crossing.normal, 0u);
    readback[row + 4u] = floatBitsToUint(vec4(crossing.shares_b, 0.0, 0.0));
}

#endif

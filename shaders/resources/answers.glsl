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
    float span;
    vec3 end;
    vec3 normal;
};

Crossing load_crossing(List list, uint index) {
    uint row = list.first_row + index * CROSSING_ROWS;
    uvec4 a = frame_row(row), b = frame_row(row + 1u);
    return Crossing(a.x, a.y, a.z, a.w, xyz(b), uintBitsToFloat(b.w), xyz(frame_row(row + 2u)), xyz(frame_row(row + 3u)));
}

void store_crossing(List list, uint index, Crossing crossing) {
    uint row = list.first_row + index * CROSSING_ROWS;
    frame[row] = uvec4(crossing.pair, crossing.triangle_a, crossing.triangle_b, crossing.bones);
    frame[row + 1u] = row_of(crossing.start, floatBitsToUint(crossing.span));
    frame[row + 2u] = row_of(crossing.end, 0u);
    frame[row + 3u] = row_of(crossing.normal, 0u);
}

#endif

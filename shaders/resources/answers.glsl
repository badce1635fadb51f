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
    float barycentric_x;
    vec3 in_bind;
    float barycentric_y;
};

void store_hit(uint row, Hit hit) {
    readback[row] = uvec4(hit.probe, hit.triangle, floatBitsToUint(vec2(hit.travel, hit.gap)));
    readback[row + 1u] = row_of(hit.point, hit.joint);
    readback[row + 2u] = floatBitsToUint(vec4(hit.normal, hit.barycentric_x));
    readback[row + 3u] = floatBitsToUint(vec4(hit.in_bind, hit.barycentric_y));
}

struct PointSet {
    uint task, actor;
    uvec2 unused;
};

struct SignedPoint {
    float distance;
    uint triangle;
    vec2 barycentric;
};

void store_signed_point(uint row, SignedPoint point) {
    readback[row] = uvec4(floatBitsToUint(point.distance), point.triangle, floatBitsToUint(point.barycentric));
}

struct VolumeRecord {
    uint sums_word, marks_word, gradients_word, rays;
};

struct BuriedSets {
    uint pair, node_and_side, whole, cut;
};

struct QueryResult {
    uint task, triangle_a, triangle_b, query;
    vec3 start;
    uint key;
    vec3 end;
    float time;
    vec3 normal;
    vec3 in_bind_a;
    uint joint_a;
    vec3 in_bind_b;
    uint joint_b;
    vec2 barycentric_a, barycentric_b;
};

void store_result(uint row, QueryResult result) {
    readback[row] = uvec4(result.task, result.triangle_a, result.triangle_b, result.query);
    readback[row + 1u] = row_of(result.start, result.key);
    readback[row + 2u] = floatBitsToUint(vec4(result.end, result.time));
    readback[row + 3u] = row_of(result.normal, 0u);
    readback[row + 4u] = row_of(result.in_bind_a, result.joint_a);
    readback[row + 5u] = row_of(result.in_bind_b, result.joint_b);
    readback[row + 6u] = floatBitsToUint(vec4(result.barycentric_a, result.barycentric_b));
}

#endif

#version 450
// Notes one point of each triangle that passes the depth test. A query for each triangle would tell only that it did.

#include "common/hash.glsl"

layout(early_fragment_tests) in;

layout(set = 0, binding = 1) buffer Places { uint places[]; };

layout(location = 0) in vec2 uv;
layout(location = 1) flat in uint place;

void main() {
    uvec2 weights = uvec2(clamp(uv, 0.0, 1.0) * 4095.0 + 0.5);
    uint point = weights.x << 12 | weights.y;
    // The point with the highest hash wins: any part of the triangle may, whatever the order of the pixels.
    atomicMax(places[place], (hash(uvec3(weights, place)) | 1u << 24) & 0xff000000u | point);
}

#version 450
// The alpha test, on an image of one bit for each texel. All images lie in one buffer, so none needs a descriptor.

#include "visibility/draw.glsl"

layout(set = 0, binding = 0) readonly buffer CutOuts { uint is_solid[]; };

layout(location = 0) in vec2 uv;
layout(location = 1) flat in uint place;

void main() {
    uvec2 size = uvec2(width, height);
    uvec2 texel = min(uvec2(fract(uv) * vec2(size)), size - 1u);
    uint bit = texel.y * width + texel.x;
    if ((is_solid[first_word + bit / 32u] >> bit % 32u & 1u) == 0u) discard;
}

#version 450
// Draws what may be in the way, and then what is asked about. A solid surface needs no fragment shader.

#include "visibility/draw.glsl"

layout(location = 0) in vec3 position;
// Where the corner lies in its cut-out or, in a draw that locates, in its own triangle.
layout(location = 1) in vec2 corner_uv;

layout(location = 0) out vec2 uv;
layout(location = 1) flat out uint place;

// Skin is drawn once to hide and once to be located, by two pipelines.
invariant gl_Position;

void main() {
    gl_Position = view_projection * vec4(position, 1.0);
    gl_PointSize = 1.0;
    uv = corner_uv;
    place = first_place + (uint(gl_VertexIndex) - first_corner) / 3u;
}

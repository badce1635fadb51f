#version 450
// Draws skinned clusters for `fitted`, depth only. The GPU has chosen the view and the indices.

struct FittedDraw {
    // From this actor's coordinates to a's.
    vec3 offset;
    uint view_row;
};
#define ARGUMENTS FittedDraw

#define WRITABLE readonly
#include "resources/tables.glsl"

layout(location = 0) in vec3 position;

// Different pipelines must give a surface exactly the same depth.
invariant gl_Position;

void main() {
    gl_Position = vec4(vec4(position + arguments.offset, 1.0) * frame_matrix(arguments.view_row), 1.0);
}

#version 450
// Draws a skinned actor for `basic`, depth only. There is no fragment shader.

layout(location = 0) in vec3 position;

layout(push_constant) uniform Push { mat4 view_projection; };

// Different pipelines must give a surface exactly the same depth.
invariant gl_Position;

void main() {
    gl_Position = view_projection * vec4(position, 1.0);
}

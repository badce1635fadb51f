#version 450
// Draws a skinned character. Only its depth matters, so there is no fragment shader.

layout(location = 0) in vec3 position;

layout(push_constant) uniform Push { mat4 view_projection; };

// Equal depths count as a touch, so every pipeline must give a point exactly the same depth.
invariant gl_Position;

void main() {
    gl_Position = view_projection * vec4(position, 1.0);
}

#version 450
// Draws the triangles that may hide a clash, and then the clash's points. There is no fragment shader.

layout(location = 0) in vec3 position;

layout(push_constant) uniform Push { mat4 view_projection; };

void main() {
    gl_Position = view_projection * vec4(position, 1.0);
    gl_PointSize = 1.0;
}

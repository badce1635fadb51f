#version 450
// Draws triangles for `fitted`, depth only. `looks/write_triangles.comp` has put them into their tiles of the atlas.

layout(location = 0) in vec3 position;

// Different pipelines must give a surface exactly the same depth.
invariant gl_Position;

void main() {
    gl_Position = vec4(position, 1.0);
}

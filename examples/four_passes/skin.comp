#version 450
// Linear blend skinning: one invocation poses one vertex, into the buffer that `depth.vert` draws.

layout(local_size_x = 64) in;

struct BindVertex {
    vec4 position;
    uvec4 joints;
    vec4 weights;
};

layout(std430, binding = 0) readonly buffer BindVertices { BindVertex bind_vertices[]; };
// Each matrix takes a position from the bind pose to the world.
layout(std430, binding = 1) readonly buffer JointMatrices { mat4 joint_matrices[]; };
layout(std430, binding = 2) writeonly buffer Positions { vec4 positions[]; };

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= bind_vertices.length()) return;

    BindVertex vertex = bind_vertices[index];
    mat4 blend = mat4(0.0);
    for (int i = 0; i < 4; i++) blend += vertex.weights[i] * joint_matrices[vertex.joints[i]];
    positions[index] = blend * vertex.position;
}

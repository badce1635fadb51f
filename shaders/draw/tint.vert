#version 450
// Some of an actor's triangles again, at the very depths that `actor.vert` gave them.

#include "draw/view.glsl"
#include "draw/submesh.glsl"

layout(location = 0) in vec3 skinned_position;

layout(location = 0) out vec3 position;

invariant gl_Position;

void main() {
    position = part.origin + skinned_position;
    gl_Position = view.clip_from_eye * vec4(position, 1.0);
}

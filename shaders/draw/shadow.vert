#version 450
// Flattens an actor onto the ground, along the sun's rays.

#include "draw/view.glsl"
#include "draw/submesh.glsl"

layout(location = 0) in vec3 skinned_position;
layout(location = 0) out vec3 position;

void main() {
    position = part.origin + skinned_position;
    position.xz -= max(position.y - view.ground_centre.y, 0.0) * TO_SUN.xz / TO_SUN.y;
    position.y = view.ground_centre.y;
    gl_Position = view.clip_from_eye * vec4(position, 1.0);
}

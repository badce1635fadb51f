#version 450

#include "draw/view.glsl"
#include "draw/ground.glsl"

// A floor is brighter, so that it is plain what cuts a sunken foot.
layout(constant_id = 0) const bool IS_SOLID = false;

layout(location = 0) in vec3 position;
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(ground_colour(position, IS_SOLID ? 1.8 : 1.0), 1.0);
}

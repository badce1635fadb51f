#version 450
// A translucent colour over what hides a triangle. It is lit from the eye, so that the shape shows.

#include "draw/submesh.glsl"

layout(location = 0) in vec3 position;

layout(location = 0) out vec4 colour;

void main() {
    // Each is normalised, so that their product neither overflows nor vanishes in any units.
    vec3 normal = cross(normalize(dFdx(position)), normalize(dFdy(position)));
    float facing = abs(dot(normal, normalize(position))) / max(length(normal), 1e-6);
    colour = vec4(part.base_colour.rgb * mix(0.6, 1.0, facing), part.base_colour.a);
}

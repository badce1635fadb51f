#version 450
// Sun, sky and a lamp at the eye, with the glow on top. Lighting is linear.

#include "draw/view.glsl"
#include "draw/submesh.glsl"

// A shader that may discard cannot test depth early, so only those that need to do.
layout(constant_id = 0) const bool HAS_HOLES = false;
layout(constant_id = 1) const bool IS_GHOST = false;

layout(set = 1, binding = 0) uniform sampler2D base_texture;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 tint;
layout(location = 4) flat in vec4 glow;

layout(location = 0) out vec4 colour;

// The normal of the side that is seen. It does not depend on winding, which mirroring flips.
vec3 visible_normal() {
    vec3 face = cross(normalize(dFdy(position)), normalize(dFdx(position)));
    if (dot(normal, normal) == 0.0) {
        return normalize(face);
    }
    return normalize(dot(normal, face) < 0.0 ? -normal : normal);
}

void main() {
    // At an edge, the pixel's centre may lie outside the triangle, where the tint runs below zero.
    vec4 base = max(tint, 0.0) * texture(base_texture, uv);
    vec3 facing = visible_normal();
    if (HAS_HOLES && base.a < part.alpha_cutoff) {
        discard;
    }
    vec3 to_eye = -normalize(position);
    float head_on = clamp(dot(facing, to_eye), 0.0, 1.0);
    float rim = (1.0 - head_on) * (1.0 - head_on);

    vec3 sky = mix(vec3(0.10, 0.09, 0.09), vec3(0.24, 0.28, 0.36), 0.5 + 0.5 * facing.y);
    vec3 sun = vec3(0.80, 0.74, 0.64) * max(dot(facing, TO_SUN), 0.0);
    float shine = pow(max(dot(facing, normalize(TO_SUN + to_eye)), 0.0), 40.0);
    vec3 lit = base.rgb * (sky + sun + 0.22 * head_on) + 0.10 * shine + 0.05 * rim * sky;

    float brightness = dot(lit, vec3(0.3, 0.5, 0.2));
    // Like an ember: dark parts keep their shape, and the edges burn towards white.
    vec3 hot = glow.rgb * (0.16 + 2.0 * brightness) + sqrt(glow.rgb) * (1.7 * rim + brightness * brightness);
    lit = mix(lit, hot, 0.95 * glow.a);
    lit += float(part.is_selected) * rim * rim * vec3(0.5, 0.8, 1.0);

    float opacity = IS_GHOST ? 0.14 + 0.55 * rim : 1.0;
    colour = vec4(pow(lit, vec3(1.0 / 2.2)), opacity);
}

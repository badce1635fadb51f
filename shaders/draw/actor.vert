#version 450
// Draws from the detector's skinned vertices, and reads its verdict in the same frame.

#define OCCLIDE_SET 0
#define OCCLIDE_BINDING 1
#include "occlide.glsl"
#include "draw/view.glsl"
#include "draw/submesh.glsl"

layout(location = 0) in vec3 skinned_position;
layout(location = 1) in vec3 skinned_normal;
layout(location = 2) in vec2 paint_uv;
layout(location = 3) in vec4 paint_colour;

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec2 uv;
layout(location = 3) out vec4 tint;
layout(location = 4) flat out vec4 glow;

// `hatch.vert` must arrive at the same depths.
invariant gl_Position;

const vec4 COLLIDING = vec4(1.0, 0.08, 0.004, 1.0);
const vec4 UNTESTED = vec4(0.45, 0.15, 1.0, 1.0);

void main() {
    position = part.origin + skinned_position;
    normal = skinned_normal;
    uv = paint_uv;
    tint = part.base_colour * paint_colour;
    bool is_told = part.told_verdict != OWN_VERDICT;
    bool is_colliding = is_told ? part.told_verdict == OCCLIDE_COLLIDING : occlide_is_colliding(part.slot);
    bool is_untested = is_told ? part.told_verdict == OCCLIDE_UNTESTED : occlide_is_untested(part.slot);
    glow = is_colliding ? COLLIDING : is_untested ? UNTESTED : vec4(0.0);
    gl_Position = view.clip_from_eye * vec4(position, 1.0);
}

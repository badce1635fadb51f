#version 450
// Thin stripes over a part. They show on any colour, and the part's own shows between them.

#include "draw/view.glsl"
#include "draw/submesh.glsl"

layout(location = 0) out vec4 colour;

const float STRIPES_IN_HEIGHT = 44.0;

void main() {
    float spacing = max(view.size_in_pixels.y / STRIPES_IN_HEIGHT, 6.0);
    // The two parts of a clash lean opposite ways, so they differ in more than colour.
    float lean = part.base_colour.a;
    float along = (gl_FragCoord.x + lean * gl_FragCoord.y) / spacing;
    float pixels_away = abs(fract(along) - 0.5) * spacing;
    float stripe = clamp(0.08 * spacing + 0.5 - pixels_away, 0.0, 1.0);
    colour = vec4(part.base_colour.rgb, 0.9 * stripe);
}

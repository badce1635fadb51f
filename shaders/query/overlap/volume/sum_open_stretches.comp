#version 450
// Adds the stretches near rims that are inside both actors.
//
// Across a wide opening, a stretch passes from outside to inside with no fragment. So each ray is tested at another
// fraction of its stretches, and together they find the share that is inside.

#include "query/overlap/volume/layers.glsl"

// The multiples of these spread most evenly over a grid: Roberts' R2 sequence.
const vec2 EVEN_STEPS = vec2(0.7548777, 0.5698403);

void main() {
    OpenStretch stretch;
    if (!take_item(stretch)) return;
    Tile tile = load_tile(tile_row_of(stretch.ray / TILE_RAYS));
    uint ray = stretch.ray % TILE_RAYS;
    vec2 place = vec2(tile.first_ray + uvec2(ray % TILE_SIDE, ray / TILE_SIDE));
    float from = uintBitsToFloat(stretch.from_bits), to = uintBitsToFloat(stretch.to_bits);
    vec3 point = point_on_ray(tile, ray, mix(from, to, mix(0.001, 0.999, fract(dot(place, EVEN_STEPS)))));
    if (is_inside_both(stretch.counts, sum_open_edges(tile, point, true))) add_length(tile, abs(to - from));
}

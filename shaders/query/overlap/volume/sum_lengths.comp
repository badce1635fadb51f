#version 450
// Adds up the lengths for which rays are inside both actors. Each fragment answers for the stretch behind it.

#include "query/overlap/volume/layers.glsl"

// Across a wide opening, a stretch passes from outside to inside with no fragment. So each ray is tested at another
// fraction of its stretches, and together they find the share that is inside. Multiples of these spread most evenly.
const vec2 EVEN_STEPS = vec2(0.7548777, 0.5698403);

void main() {
    Layer layer;
    if (!take_layer(layer)) return;
    VolumeRecord volume = load_volume(layer.tile.pair);
    if (layer.tile.view != state[volume.sums_word + VOLUME_VIEW]) return;
    vec2 place = floor((point_on_ray(layer.tile, layer.ray, 0.0).xy - load_region(volume, layer.tile.view).low.xy) / layer.tile.cell);
    float fraction = mix(0.001, 0.999, fract(dot(place, EVEN_STEPS))), inside = 0.0;
    // The farthest fragment has the stretch beyond it too.
    for (uint n = 0u; n < (layer.is_farthest ? 2u : 1u); n++) {
        Counts counts = layer.ahead + (n == 0u ? count_of(layer.fragment) : 0u);
        float end = n == 0u ? layer.depth_behind : layer.tile.high;
        bool may_be_inside = may_be_inside_both(layer, counts);
        vec2 of_open_edges = sum_open_edges(layer, mix(layer.fragment.depth, end, fraction), may_be_inside);
        inside += may_be_inside && is_inside_both(counts, of_open_edges) ? abs(end - layer.fragment.depth) : 0.0;
    }
    if (inside > 0.0) add_wide(volume.sums_word + VOLUME_SUM, inside / (layer.tile.high - layer.tile.low));
}

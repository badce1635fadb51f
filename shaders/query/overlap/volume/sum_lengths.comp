#version 450
// Adds up the lengths for which rays are inside both actors. Each fragment answers for the stretch behind it, and the
// farthest for that beyond it too. A stretch near a rim is appended instead.

#include "query/overlap/volume/layers.glsl"

void measure(Layer layer, Counts counts, float end) {
    if (!may_be_inside_both(layer.tile, counts)) return;
    if (layer.tile.open_groups == uvec2(0u)) {
        add_length(layer.tile, abs(end - layer.fragment.depth));
    } else {
        Run run = reserve_for(layer.tile.pair, 1u);
        put(run, OpenStretch(layer.fragment.ray, counts, floatBitsToUint(layer.fragment.depth), floatBitsToUint(end)));
    }
}

void main() {
    Layer layer;
    if (!take_layer(layer) || layer.tile.view != state[load_volume(layer.tile.pair).sums_word + VOLUME_VIEW]) return;
    measure(layer, layer.ahead + count_of(layer.fragment), layer.depth_behind);
    if (layer.is_farthest) measure(layer, layer.ahead, layer.tile.high);
}

#version 450
// Spaces each pair's rays so that about as many as it asks for pass through its overlap.

#include "query/overlap/volume/grids.glsl"

// At worst, this many times the rays that were asked for are cast.
const float MOST_WASTE = 12.0;

// The share of its region that the overlap fills in a view. Each ray through it meets the buried surface twice.
//
// Only a little of a cut triangle may be buried. So the side with less area is trusted, unless whole triangles show more.
float footprint(VolumeRecord volume, uint view) {
    uint word = volume.sums_word + VOLUME_AREAS + 6u * view;
    float of_a = load_wide(word), of_b = load_wide(word + 2u), of_whole = load_wide(word + 4u);
    return min(0.5 * max(max(2.0 * min(of_a, of_b), of_whole), (of_a + of_b) / MOST_WASTE), 1.0);
}

void main() {
    VolumePair item;
    if (!take_item(item)) return;
    VolumeRecord volume = load_volume(item.pair);
    Box region = load_region(volume, ALONG_AXES);
    vec3 size = region.high - region.low;
    if (smallest(size) <= 0.0) return;
    vec3 areas = vec3(footprint(volume, 0u), footprint(volume, 1u), footprint(volume, 2u)) * size.yzx * size.zxy;
    uint widest = areas.x == largest(areas) ? 0u : areas.y == largest(areas) ? 1u : 2u;
    state[volume.sums_word + VOLUME_VIEW] = widest;
    [[unroll]] for (uint view = 0u; view < VIEWS; view++) {
        if (view != widest && !has_gradients(volume)) continue;
        vec3 extent = in_view(size, view);
        vec2 cell = max(vec2(sqrt(areas[view] / float(item.rays))), extent.xy / float(GRID_TILES * TILE_SIDE));
        state[volume.sums_word + VOLUME_CELLS + 2u * view] = floatBitsToUint(cell.x);
        state[volume.sums_word + VOLUME_CELLS + 2u * view + 1u] = floatBitsToUint(cell.y);
        if (view == widest) state[volume.sums_word + VOLUME_UNIT] = floatBitsToUint(extent.z);
    }
}

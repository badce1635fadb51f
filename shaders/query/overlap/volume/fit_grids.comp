#version 450
// Spaces each pair's rays so that about as many as it asks for pass through its overlap.

#include "query/overlap/volume/grids.glsl"

// At worst, this many times the rays that were asked for are cast: in the first round, and in the second.
const float MOST_WASTE[2] = float[](8.0, 32.0);
// And about this many in one view of one pair.
const float MOST_RAYS = 262144.0;

// The buried area that a view sees of a, of b and of whole triangles, as shares of its region.
vec3 load_areas(VolumeRecord volume, uint view) {
    uint word = volume.sums_word + VOLUME_AREAS + 6u * view;
    return vec3(load_wide(word), load_wide(word + 2u), load_wide(word + 4u));
}

// The share of its region that the overlap fills in a view. Each ray through it meets the buried surface twice.
//
// Only a little of a cut triangle may be buried. So the side with less area is trusted, unless whole triangles show more.
float footprint(vec3 areas) { return min(0.5 * max(max(2.0 * min(areas.x, areas.y), areas.z), (areas.x + areas.y) / MOST_WASTE[0]), 1.0); }

// Two toes that graze one face of a floor mark all that lies between them. If the side with far less area
// accounts for the whole footprint, the other's cut triangles add nothing.
uint spared_side(vec3 areas, float footprint) {
    float less = min(areas.x, areas.y);
    return max(areas.x, areas.y) < 4.0 * less || footprint >= less ? 0u : areas.x > areas.y ? 1u : 2u;
}

void main() {
    AnyItem item;
    if (!take_item(item)) return;
    VolumeRecord volume = load_volume(item.task);
    Box region = load_region(volume, ALONG_AXES);
    vec3 size = region.high - region.low, faces = size.yzx * size.zxy;
    if (smallest(size) <= 0.0 || !takes_part(item.task, volume)) return;
    vec3 areas = faces * vec3(footprint(load_areas(volume, 0u)), footprint(load_areas(volume, 1u)), footprint(load_areas(volume, 2u)));
    uint widest = areas.x == largest(areas) ? 0u : areas.y == largest(areas) ? 1u : 2u;
    state[volume.sums_word + VOLUME_VIEW] = widest;
    uint spared = 0u;
    if (arguments.is_second_round != 0u) {
        // The first round has shown the true footprint.
        vec2 last = load_cell(volume, widest);
        float hits = float(state[volume.sums_word + VOLUME_HITS]), ray = last.x * last.y;
        spared = spared_side(load_areas(volume, widest) * in_view(faces, widest).z, max(hits - 4.0, 0.0) * ray);
        areas *= hits * ray / max(largest(areas), 1.0 / HUGE);
        state[volume.sums_word + VOLUME_SUM] = state[volume.sums_word + VOLUME_SUM + 1u] = 0u;
        state[volume.sums_word + VOLUME_SPARED] = spared;
    }
    [[unroll]] for (uint view = 0u; view < VIEWS; view++) {
        if (view != widest && !has_gradients(volume)) continue;
        vec3 seen = load_areas(volume, view);
        float marked = faces[view] * min(0.5 * (spared == 0u ? seen.x + seen.y : (spared == 1u ? seen.y : seen.x) + seen.z), 1.0);
        if (arguments.is_second_round != 0u) areas[view] = max(areas[view], marked / MOST_WASTE[1]);
        vec3 extent = in_view(size, view);
        vec2 cell = max(vec2(sqrt(max(areas[view] / float(volume.rays), marked / MOST_RAYS))), extent.xy / float(GRID_TILES * TILE_SIDE));
        state[volume.sums_word + VOLUME_CELLS + 2u * view] = floatBitsToUint(cell.x);
        state[volume.sums_word + VOLUME_CELLS + 2u * view + 1u] = floatBitsToUint(cell.y);
        if (view == widest) state[volume.sums_word + VOLUME_UNIT] = floatBitsToUint(extent.z);
    }
}

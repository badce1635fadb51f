// A fragment among the others of its ray, and the winding numbers on either side of it.

#include "query/overlap/volume/tiles.glsl"
#include "query/point/inside.glsl"

struct Layer {
    Fragment fragment;
    Tile tile;
    uint ray;
    // The walls that lie further along the ray.
    Counts ahead;
    bool is_farthest;
    // That of the next fragment back, or of the region's near end.
    float depth_behind;
};

bool lies_beyond(Fragment one, Fragment other) { return one.depth != other.depth ? one.depth > other.depth : one.wall > other.wall; }

// Each fragment reads its ray's whole list, so nothing has to be sorted.
bool take_layer(out Layer layer) {
    uint index;
    if (!take_index(index)) return false;
    Fragment own = load_fragment(source.first_row + index);
    uint tile_row = tile_row_of(own.ray / TILE_RAYS), ray = own.ray % TILE_RAYS;
    Tile tile = load_tile(tile_row);
    uvec4 two_rays = frame_row(tile_row + TILE_RECORD_ROWS + ray / 2u);
    uvec2 words = ray % 2u == 0u ? two_rays.xy : two_rays.zw;
    layer = Layer(own, tile, ray, words.y, true, tile.low);
    for (uint row = words.x; row != 0u;) {
        Fragment other = load_fragment(row);
        layer.ahead += lies_beyond(other, own) ? count_of(other) : 0u;
        layer.is_farthest = layer.is_farthest && !lies_beyond(other, own);
        layer.depth_behind = lies_beyond(own, other) ? max(layer.depth_behind, other.depth) : layer.depth_behind;
        row = other.next_row;
    }
    return true;
}

// A closed actor that has no walls left over settles it, whatever the other's open edges add.
bool may_be_inside_both(Tile tile, Counts counts) {
    return all(notEqual(uvec2(unpack_counts(counts)) | tile.open_groups, uvec2(0u)));
}

// What each actor's open edges add to its winding number at a point of a ray, if that is needed.
vec2 sum_open_edges(Tile tile, vec3 point, bool is_needed) {
    vec2 sums = vec2(0.0);
    Pair pair = load_pair(tile.pair);
    uvec2 groups = is_needed ? tile.open_groups : uvec2(0u);
    for (uint side = groups.x != 0u ? 0u : 1u; side < (groups.y != 0u ? 2u : 1u); side++) {
        bool is_whole = true;
        float sum = sum_rims(turned(pair, side != 0u).a, view_matrix(pair, side, tile.view), point, side == 0u ? groups.x : groups.y, is_whole);
        if (!is_whole) raise(tile.pair, OVERFLOWED);
        sums = side == 0u ? vec2(sum, 0.0) : vec2(sums.x, sum);
    }
    return sums;
}

bool is_inside_both(Counts counts, vec2 of_open_edges) { return all(greaterThan(abs(vec2(unpack_counts(counts)) + of_open_edges), vec2(0.5))); }

void add_length(Tile tile, float inside) {
    uint word = load_volume(tile.pair).sums_word;
    add_wide(word + VOLUME_SUM, inside / (tile.high - tile.low));
    // Rounding alone leaves slivers between faces that are flush.
    if (inside > 1e-3 * tile.cell.x) atomicAdd(state[word + VOLUME_HITS], 1u);
}

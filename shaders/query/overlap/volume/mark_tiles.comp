#version 450
// Conservative rasterisation: appends each tile that a buried triangle may touch, once.

#include "query/overlap/volume/grids.glsl"

// The triangle is in units of tiles, and its edges are the separating axes.
bool touches_tile(mat3 t, vec2 centre) {
    bool touches = true;
    [[unroll]] for (int n = 0; n < 3; n++) {
        vec2 edge = t[(n + 1) % 3].xy - t[n].xy, across = vec2(-edge.y, edge.x);
        float own = dot(across, t[(n + 2) % 3].xy - t[n].xy), tile = dot(across, centre - t[n].xy), reach = 0.5 * (abs(edge.x) + abs(edge.y));
        touches = touches && min(own, 0.0) <= tile + reach && tile - reach <= max(own, 0.0);
    }
    return touches;
}

// The box in a view around what is buried of a triangle.
Box buried_box_in(mat3x4 matrix, BuriedCluster buried, mat3 triangle, mat3 seen) {
    Box clipped = box_intersection(buried.box, box_of(triangle));
    return overlap(buried.box, box_of(triangle)) ? box_intersection(with_slack(moved(clipped, matrix)), box_of(seen)) : EMPTY_BOX;
}

void main() {
    BuriedTriangle item;
    if (!take_item(item)) return;
    BuriedCluster buried = load_buried(item.row);
    VolumeRecord volume = load_volume(item.pair);
    if ((state[volume.sums_word + VOLUME_SPARED] & 1u << buried.side) != 0u && (buried.whole & 1u << item.place) == 0u) return;
    mat3 triangle = load_triangle(load_cluster(pair_of(buried).a, buried.node), item.place);
    uint first_view = has_gradients(volume) ? 0u : state[volume.sums_word + VOLUME_VIEW];
    for (uint view = first_view; view < (has_gradients(volume) ? VIEWS : first_view + 1u); view++) {
        mat3x4 matrix = view_matrix(load_pair(item.pair), buried.side, view);
        mat3 seen = apply(matrix, triangle);
        Box box = buried_box_in(matrix, buried, triangle, seen);
        vec3 corner = load_region(volume, view).low, tile = vec3(float(TILE_SIDE) * load_cell(volume, view), 1.0);
        if (is_empty(box) || tile.x == 0.0) continue;
        seen = matrixCompMult(shifted(seen, -corner), mat3(1.0 / tile, 1.0 / tile, 1.0 / tile));
        uvec2 first = uvec2(clamp(((box.low - corner) / tile).xy, 0.0, float(GRID_TILES - 1u)));
        uvec2 last = uvec2(clamp(((box.high - corner) / tile).xy, 0.0, float(GRID_TILES - 1u)));
        for (uvec2 at = first; at.y <= last.y; at = at.x < last.x ? uvec2(at.x + 1u, at.y) : uvec2(first.x, at.y + 1u)) {
            if (!touches_tile(seen, vec2(at) + 0.5)) continue;
            uint bit = ((2u * (view - first_view) + arguments.is_second_round) * GRID_TILES + at.y) * GRID_TILES + at.x, mask = 1u << bit % 32u;
            if ((atomicOr(state[volume.marks_word + bit / 32u], mask) & mask) == 0u) append(GridTile(item.pair, view, at.x, at.y));
        }
    }
}

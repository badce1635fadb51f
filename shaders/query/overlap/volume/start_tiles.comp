#version 450
// Gives each marked tile its rays, and starts its descent of both actors' BVHs.

#include "query/overlap/volume/tiles.glsl"

// The way back from a view to a's coordinates.
Box out_of_view(Box box, Pair pair, uint view) { return moved(box, mat3x4(transpose(mat3(view_matrix(pair, 0u, view))))); }

void main() {
    GridTile item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.pair);
    VolumeRecord volume = load_volume(item.pair);
    Box region = load_region(volume, item.view);
    vec2 cell = load_cell(volume, item.view), corner = region.low.xy + vec2(TILE_SIDE * uvec2(item.x, item.y)) * cell;
    Box place = out_of_view(Box(vec3(corner, region.low.z), vec3(corner + float(TILE_SIDE) * cell, region.high.z)), pair, item.view);
    uvec2 groups = uvec2(groups_around(pair.a, place), groups_around(pair.b, shifted(place, -pair.offset)));
    uvec2 open_groups = groups & uvec2(load_node(pair.a, pair.a.root).open_groups, load_node(pair.b, pair.b.root).open_groups);

    Run stored = reserve_for(item.pair, uint(groups.x != 0u && groups.y != 0u), arguments.tiles);
    if (!has_room(stored)) return;
    uint row = tile_row_of(stored.next);
    store_tile(row, Tile(item.pair, item.view, groups, open_groups, corner, cell, region.low.z, region.high.z));
    Run run = reserve_for(item.pair, 2u);
    put(run, TileNode(item.pair, row, 0u, pair.a.root));
    put(run, TileNode(item.pair, row, 1u, pair.b.root));
}

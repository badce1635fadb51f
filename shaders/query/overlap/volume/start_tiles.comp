#version 450
// Gives each marked tile its rays, and starts its descent of both actors' BVHs.

#include "query/overlap/volume/tiles.glsl"
#include "bvh/rims.glsl"

// The way back from a view to a's coordinates.
Box out_of_view(Box box, Pair pair, uint view) { return moved(box, mat3x4(transpose(mat3(view_matrix(pair, 0u, view))))); }

// The rims of a group that counts as closed add no more than about this to a winding number.
const float NEGLIGIBLE = 0.15;

// Those of some groups whose rims come near a column. The ray's count alone decides for the others.
uint open_near(Actor actor, mat3x4 matrix, Box column, uint groups) {
    uint near = 0u, steps = 0u;
    for (uint left = groups & load_node(actor, actor.root).open_groups; left != 0u;) {
        uint group = pop_bit(left);
        uvec2 rims = rims_of(actor, group);
        steps += rims.y - rims.x;
        float most = steps > MOST_OPEN_EDGES ? HUGE : 0.0;
        for (uint index = rims.x; index < rims.y && most < NEGLIGIBLE; index++) {
            Rim rim = load_rim(actor, index);
            vec3 centre = vec4(rim.centre, 1.0) * matrix;
            float share = min(rim.radius / sqrt(max(squared_gap(column, Box(centre, centre)), 1.0 / HUGE)), 1.0);
            most += 0.25 * share * share;
        }
        near |= uint(most >= NEGLIGIBLE) << group;
    }
    return near;
}

void main() {
    GridTile item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.pair);
    VolumeRecord volume = load_volume(item.pair);
    Box region = load_region(volume, item.view);
    vec2 cell = load_cell(volume, item.view), corner = region.low.xy + vec2(TILE_SIDE * uvec2(item.x, item.y)) * cell;
    Box place = out_of_view(Box(vec3(corner, region.low.z), vec3(corner + float(TILE_SIDE) * cell, region.high.z)), pair, item.view);
    uvec2 groups = uvec2(groups_around(pair.a, place), groups_around(pair.b, shifted(place, -pair.offset)));

    Run stored = reserve_for(item.pair, uint(groups.x != 0u && groups.y != 0u), arguments.tiles);
    if (!has_room(stored)) return;
    uint row = tile_row_of(stored.next);
    Tile tile = Tile(item.pair, item.view, TILE_SIDE * uvec2(item.x, item.y), groups, uvec2(0u), corner, cell, region.low.z, region.high.z);
    tile.open_groups.x = open_near(pair.a, view_matrix(pair, 0u, item.view), column_of(tile), groups.x);
    tile.open_groups.y = open_near(pair.b, view_matrix(pair, 1u, item.view), column_of(tile), groups.y);
    store_tile(row, tile);
    Run run = reserve_for(item.pair, 2u);
    put(run, TileNode(item.pair, row, 0u, pair.a.root));
    put(run, TileNode(item.pair, row, 1u, pair.b.root));
}

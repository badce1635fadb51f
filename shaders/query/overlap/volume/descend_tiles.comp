#version 450
// BVH descent for a tile: takes it one level down, to the walls that its rays may meet.

#include "query/overlap/volume/tiles.glsl"

void main() {
    TileNode item;
    if (!take_item(item)) return;
    Tile tile = load_tile(item.tile_row);
    Pair pair = load_pair(item.pair);
    Actor actor = turned(pair, item.side != 0u).a;
    mat3x4 matrix = view_matrix(pair, item.side, tile.view);
    Node node = load_node(actor, item.node);
    uint groups = item.side == 0u ? tile.groups.x : tile.groups.y, kept = 0u;
    for (uint n = 0u; n < node.child_count; n++) {
        Box box = load_box(actor, node.first_child + n);
        bool has_walls = !is_empty(box) && (load_node(actor, node.first_child + n).wall_groups & groups) != 0u;
        kept |= uint(has_walls && overlap(moved(box, matrix), column_of(tile))) << n;
    }
    Run run = reserve_for(item.pair, uint(bitCount(kept)));
    while (kept != 0u) put(run, TileNode(item.pair, item.tile_row, item.side, node.first_child + pop_bit(kept)));
}

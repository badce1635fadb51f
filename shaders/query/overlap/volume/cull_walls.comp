#version 450
// Slab culling, cluster against tile: appends the walls that reach the tile's column. Their items name a triangle in place of a node.

#include "query/overlap/volume/tiles.glsl"

void main() {
    TileNode item;
    if (!take_item(item)) return;
    Tile tile = load_tile(item.tile_row);
    Pair pair = load_pair(item.pair);
    Cluster cluster = load_cluster(turned(pair, item.side != 0u).a, item.node);
    if (!is_skinned_for(item.pair, cluster)) return;
    mat3x4 matrix = view_matrix(pair, item.side, tile.view);
    Slabs slabs = slabs_of(shifted(column_of(tile), -transpose(matrix)[3]));
    slabs.axes = mat4x3(matrix[0].xyz, matrix[1].xyz, matrix[2].xyz, vec3(0.0));
    uint kept = triangles_within(cluster, slabs);
    Run run = reserve_for(item.pair, uint(bitCount(kept)));
    while (kept != 0u) put(run, TileNode(item.pair, item.tile_row, item.side, item.node * CLUSTER_TRIANGLES + pop_bit(kept)));
}

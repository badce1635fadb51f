#version 450
// Rasterises a wall into a tile, and links each fragment to its ray's list. Ties fall as in the winding number, so a ray
// through a shared edge meets exactly one of its triangles.

#include "query/overlap/volume/tiles.glsl"

void main() {
    TileNode item;
    if (!take_item(item)) return;
    Tile tile = load_tile(item.tile_row);
    Pair pair = load_pair(item.pair);
    Cluster cluster = load_cluster(turned(pair, item.side != 0u).a, item.node / CLUSTER_TRIANGLES);
    float weight = weight_of(triangle_word(cluster, item.node % CLUSTER_TRIANGLES), item.side == 0u ? tile.groups.x : tile.groups.y);
    mat3 wall = apply(view_matrix(pair, item.side, tile.view), load_triangle(cluster, item.node % CLUSTER_TRIANGLES));
    Box box = with_slack(box_of(wall));
    ivec2 first = ivec2(clamp(ceil((box.low.xy - tile.corner) / tile.cell - 0.51), 0.0, float(TILE_SIDE)));
    ivec2 last = ivec2(clamp(floor((box.high.xy - tile.corner) / tile.cell - 0.49), -1.0, float(TILE_SIDE - 1u)));
    if (weight == 0.0 || first.x > last.x) return;

    for (ivec2 at = first; at.y <= last.y; at = at.x < last.x ? ivec2(at.x + 1, at.y) : ivec2(first.x, at.y + 1)) {
        uint ray = uint(at.y) * TILE_SIDE + uint(at.x);
        mat3 seen = seen_from(point_on_ray(tile, ray, 0.0), wall);
        vec3 weights = weights_on_ray(seen);
        float cover = weight * cover_of(seen), depth = dot(weights / (weights.x + weights.y + weights.z), transpose(seen)[2]);
        if (cover == 0.0 || depth < tile.low) continue;
        if (depth > tile.high) {
            atomicAdd(WALLS_BEYOND(item.tile_row, ray), count_of(item.side, cover < 0.0));
            continue;
        }
        Run run = reserve_for(item.pair, 1u);
        if (!has_room(run)) continue;
        uint next_row = atomicExchange(LAST_FRAGMENT(item.tile_row, ray), target.first_row + run.next);
        uint flags = item.side * WALL_IS_OF_B | (cover < 0.0 ? WALL_IS_NEGATIVE : 0u);
        put_row(run, uvec4(tile_index_of(item.tile_row) * TILE_RAYS + ray, next_row, floatBitsToUint(depth), item.node | flags));
    }
}

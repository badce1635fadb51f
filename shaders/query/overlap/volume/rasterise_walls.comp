#version 450
// Rasterises a wall into a tile, and links each fragment to its ray's list. Ties fall as in the winding number, so a ray
// through a shared edge meets exactly one of its triangles.

#include "query/overlap/volume/tiles.glsl"

// A bit for each ray within a box: those of the first four lines, and those of the others.
uvec2 rays_within(Tile tile, Box box) {
    vec2 low = (box.low.xy - tile.corner) / tile.cell - 0.01, high = (box.high.xy - tile.corner) / tile.cell + 0.01;
    uvec2 rays = uvec2(0u);
    [[unroll]] for (uint line = 0u; line < TILE_SIDE; line++) {
        uvec2 ends = uvec2(clamp(ceil(vec2(low.x, high.x) - stagger_of(tile, line)), 0.0, float(TILE_SIDE)));
        bool is_met = low.y <= float(line) + 0.5 && float(line) + 0.5 <= high.y;
        rays[line / 4u] |= is_met ? ((1u << ends.y) - (1u << ends.x)) << TILE_SIDE * (line % 4u) : 0u;
    }
    return rays;
}

void main() {
    TileNode item;
    if (!take_item(item)) return;
    Tile tile = load_tile(item.tile_row);
    Pair pair = load_pair(item.pair);
    Cluster cluster = load_cluster(turned(pair, item.side != 0u).a, item.node / CLUSTER_TRIANGLES);
    float weight = weight_of(triangle_word(cluster, item.node % CLUSTER_TRIANGLES), item.side == 0u ? tile.groups.x : tile.groups.y);
    mat3 wall = apply(view_matrix(pair, item.side, tile.view), load_triangle(cluster, item.node % CLUSTER_TRIANGLES));

    for (uvec2 left = weight == 0.0 ? uvec2(0u) : rays_within(tile, with_slack(box_of(wall))); left != uvec2(0u);) {
        uint ray = left.x != 0u ? pop_bit(left.x) : 32u + pop_bit(left.y);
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

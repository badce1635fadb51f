#version 450
// Writes the kept triangles to the vertex buffer: clipped to their view, and moved to its tile of the atlas.

#include "occlusion/looks/look.glsl"
#include "occlusion/looks/clipping.glsl"

// In pixels. `DepthAtlas::tile_areas` has the same.
vec2 origin_of(uint tile) {
    uint place = (tile - arguments.first_tile) % arguments.tiles_per_page, columns = arguments.atlas_pixels / arguments.resolution;
    return vec2(uvec2(place % columns, place / columns) * arguments.resolution);
}

// Snapping a corner before it moves to its tile makes a view cover the same pixels in any tile.
void write_vertex(uint vertex, vec3 corner, vec2 origin) {
    float subpixels = float(arguments.subpixels);
    precise vec2 steps = (0.5 * clamp(corner.xy, -1.0, 1.0) + 0.5) * (float(arguments.resolution) * subpixels);
    precise vec2 in_atlas = (origin + roundEven(steps) / subpixels) * (2.0 / float(arguments.atlas_pixels)) - 1.0;
    state[3u * vertex] = floatBitsToUint(in_atlas.x);
    state[3u * vertex + 1u] = floatBitsToUint(in_atlas.y);
    state[3u * vertex + 2u] = floatBitsToUint(corner.z);
}

void main() {
    DrawnSet item;
    if (!take_item(item)) return;
    SeenCluster seen = load_seen_cluster(item.pair, item.cluster_and_draw);
    uint command = tile_draw_word(seen.tile, seen.side);
    if (state[command + VERTEX_COUNT] == 0u) return;

    vec2 origin = origin_of(seen.tile);
    uint vertex = state[command + FIRST_VERTEX] + item.first_vertex;
    for (uint left = item.set; left != 0u;) {
        mat3 triangle = load_projected(seen, pop_bit(left));
        uint borders = borders_crossed(box_of(triangle));
        for (uint piece = 0u; piece < piece_count(borders); piece++, vertex += 3u) {
            mat3 corners = clipped_piece(triangle, borders, piece);
            write_vertex(vertex, corners[0], origin);
            write_vertex(vertex + 1u, corners[1], origin);
            write_vertex(vertex + 2u, corners[2], origin);
        }
    }
}

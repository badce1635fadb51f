#version 450
// Gives one actor's draws in the tiles of a page adjoining ranges of the vertex buffer, so that the page's draw spans them.
// `target` counts that buffer's triangles.

#include "occlusion/looks/look.glsl"

void set_draw(uint word, uint first_triangle, uint triangles) {
    state[word + VERTEX_COUNT] = 3u * triangles;
    state[word + INSTANCE_COUNT] = min(triangles, 1u);
    state[word + FIRST_VERTEX] = arguments.first_vertex + 3u * first_triangle;
}

uint triangles_in(uint tile, uint side) { return state[tile_draw_word(tile, side) + VERTEX_COUNT] / 3u; }

void main() {
    uint index;
    if (!take_index(index)) return;
    uint page = index / 2u, side = index % 2u;
    uint first_tile = arguments.first_tile + page * arguments.tiles_per_page;
    uint end_tile = min(first_tile + arguments.tiles_per_page, arguments.end_tile);

    uint wanted = 0u, first;
    for (uint tile = first_tile; tile < end_tile; tile++) wanted += triangles_in(tile, side);
    reserve_run(target.header_word + HEADER_COUNT, target.capacity, wanted, first);
    first = min(first, target.capacity);

    uint end = first;
    for (uint tile = first_tile; tile < end_tile; tile++) {
        uint triangles = triangles_in(tile, side);
        if (triangles > target.capacity - end) {
            raise(tile / FITTED_VIEWS, OVERFLOWED);
            triangles = 0u;
        }
        set_draw(tile_draw_word(tile, side), end, triangles);
        end += triangles;
    }
    set_draw(page_draw_word(page, side), first, end - first);
}

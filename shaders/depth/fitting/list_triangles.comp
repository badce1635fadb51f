#version 450
// Keeps those triangles of a listed cluster that reach a marked cell, and counts them in their draw.
// Items are (pair, cluster * PAIR_DRAWS + draw).
// It appends them with (the triangles as bits, their first index within the draw).

#include "common/triangle.glsl"
#include "depth/fitting/cells.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    uint draw = item.y % PAIR_DRAWS, view = draw / 2u, side = draw % 2u;
    Pair pair = load_pair(item.x);
    Cluster cluster = load_cluster(side == 0u ? pair.a : pair.b, item.y / PAIR_DRAWS);
    if (!is_skinned_for(item.x, cluster)) return;

    mat3x4 to_clip = frame_matrix(view_row(item.x, view));
    uint kept = 0u;
    for (uint left = cluster.surface_triangles; left != 0u;) {
        uint triangle = pop_bit(left);
        mat3 corners = shifted(load_triangle(cluster, triangle), float(side) * pair.offset);
        mat3 seen = mat3(vec4(corners[0], 1.0) * to_clip, vec4(corners[1], 1.0) * to_clip, vec4(corners[2], 1.0) * to_clip);
        if (any_is_marked(cells_of(item.x, view, box_of(seen)))) kept |= 1u << triangle;
    }

    Run run = reserve_for(item.x, kept == 0u ? 0u : 1u);
    if (!has_room(run)) return;
    uint first = atomicAdd(state[draw_word(item.x, draw) + INDEX_COUNT], 3u * uint(bitCount(kept)));
    put(run, uvec4(item.xy, kept, first));
}

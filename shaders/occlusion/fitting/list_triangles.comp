#version 450
// Triangle culling: keeps those triangles of a listed cluster that reach a marked cell, and counts them in their draw.

#include "common/triangle.glsl"
#include "occlusion/fitting/cells.glsl"

void main() {
    DrawnCluster item;
    if (!take_item(item)) return;
    uint draw = item.cluster_and_draw % PAIR_DRAWS, view = draw / 2u, side = draw % 2u;
    Pair pair = load_pair(item.pair);
    Cluster cluster = load_cluster(side == 0u ? pair.a : pair.b, item.cluster_and_draw / PAIR_DRAWS);
    if (!is_skinned_for(item.pair, cluster)) return;

    mat3x4 to_clip = frame_matrix(view_row(item.pair, view));
    uint kept = 0u;
    for (uint left = cluster.surface_triangles; left != 0u;) {
        uint triangle = pop_bit(left);
        mat3 corners = shifted(load_triangle(cluster, triangle), float(side) * pair.offset);
        mat3 seen = mat3(vec4(corners[0], 1.0) * to_clip, vec4(corners[1], 1.0) * to_clip, vec4(corners[2], 1.0) * to_clip);
        if (any_is_marked(cells_of(item.pair, view, box_of(seen)))) kept |= 1u << triangle;
    }

    Run run = reserve_for(item.pair, kept == 0u ? 0u : 1u);
    if (!has_room(run)) return;
    uint first = atomicAdd(state[draw_word(item.pair, draw) + INDEX_COUNT], 3u * uint(bitCount(kept)));
    put(run, DrawnSet(item.pair, item.cluster_and_draw, kept, first));
}

#version 450
// Triangle culling: keeps those triangles of a listed cluster that reach a marked cell and may cover a pixel's centre,
// and counts their pieces in their tile's draw. A view that has passed a coarser look keeps none.

#include "occlusion/looks/look.glsl"
#include "occlusion/looks/clipping.glsl"
#include "occlusion/fitting/cells.glsl"
#include "occlusion/counts.glsl"

// A rasteriser may move a corner by this much of a pixel.
const float SNAP = 1.0 / 16.0;

// Whether a rectangle lies beside the strip that a triangle spans along one of its edges.
bool is_beside(vec2 from, vec2 to, vec2 opposite, vec2 centre, vec2 half_size) {
    vec2 normal = vec2(to.y - from.y, from.x - to.x);
    float half_width = 0.5 * dot(normal, opposite - from);
    return abs(dot(normal, centre - from) - half_width) > abs(half_width) + dot(abs(normal), half_size);
}

// The separating axis test against the rectangle of the pixels' centres within the triangle's box. At a coarse look
// most triangles have one such centre or none, and then it is exact.
bool may_cover_a_pixel(mat3 in_clip_space) {
    // In pixels, with their centres at whole numbers.
    float scale = 0.5 * float(arguments.resolution), shift = scale - 0.5;
    vec2 a = in_clip_space[0].xy * scale + shift, b = in_clip_space[1].xy * scale + shift, c = in_clip_space[2].xy * scale + shift;
    vec2 first = max(ceil(min(a, min(b, c)) - SNAP), 0.0);
    vec2 last = min(floor(max(a, max(b, c)) + SNAP), float(arguments.resolution - 1u));
    vec2 centre = 0.5 * (first + last), half_size = 0.5 * (last - first) + SNAP;
    bvec3 beside = bvec3(is_beside(a, b, c, centre, half_size), is_beside(b, c, a, centre, half_size), is_beside(c, a, b, centre, half_size));
    return all(lessThanEqual(first, last)) && !any(beside);
}

void main() {
    DrawnCluster item;
    if (!take_item(item)) return;
    SeenCluster seen = load_seen_cluster(item.pair, item.cluster_and_draw);
    if (!is_skinned_for(item.pair, seen.cluster)) return;
    bool is_settled = has_passed(arguments.counts, item.pair, seen.view) && item.pair != arguments.watched;

    uint kept = 0u, pieces = 0u;
    for (uint left = is_settled ? 0u : seen.cluster.surface_triangles; left != 0u;) {
        uint triangle = pop_bit(left);
        mat3 projected = load_projected(seen, triangle);
        Box box = box_of(projected);
        if (may_cover_a_pixel(projected) && any_is_marked(cells_of(item.pair, seen.view, box))) {
            kept |= 1u << triangle;
            pieces += piece_count(borders_crossed(box));
        }
    }

    Run run = reserve_for(item.pair, kept == 0u ? 0u : 1u);
    if (!has_room(run)) return;
    uint first = atomicAdd(state[tile_draw_word(seen.tile, seen.side) + VERTEX_COUNT], 3u * pieces);
    put(run, DrawnSet(item.pair, item.cluster_and_draw, kept, first));
}

// What the passes that prepare a look share. A look draws a batch's views at one resolution.
//
// Each view has a tile, and the tiles of one render pass are a page. Each tile has an indirect draw for either actor.
// So has each page, whose draw spans those of all its tiles.

#include "occlusion/count_layout.glsl"

struct Look {
    OcclusionCounts counts;
    uint fittings_word;
    uint views_row;
    // This pair is always drawn, for somebody to look at.
    uint watched;
    // A tile's number is `pair * FITTED_VIEWS + view`.
    uint first_tile;
    uint end_tile;
    uint tiles_per_page;
    // Pixels along a side of a tile, and of the atlas.
    uint resolution;
    uint atlas_pixels;
    // The rasteriser snaps a corner to this many steps of a pixel.
    uint subpixels;
    uint tile_draws_word;
    uint page_draws_word;
    // Where the triangles start. `state` is bound whole as the vertex buffer, with three words to a vertex.
    uint first_vertex;
};
#define ARGUMENTS Look

#include "common/triangle.glsl"
#include "occlusion/fitting/fitting.glsl"

// The fields of a VkDrawIndirectCommand.
const uint VERTEX_COUNT = 0u, INSTANCE_COUNT = 1u, FIRST_VERTEX = 2u;

uint tile_draw_word(uint tile, uint side) {
    return arguments.tile_draws_word + (2u * (tile - arguments.first_tile) + side) * DRAW_WORDS;
}

uint page_draw_word(uint page, uint side) { return arguments.page_draws_word + (2u * page + side) * DRAW_WORDS; }

// A cluster of one actor of a pair, in one view.
struct SeenCluster {
    uint view;
    uint side;
    uint tile;
    Cluster cluster;
    // From its actor's coordinates to a's, and from those to the view's clip space.
    vec3 offset;
    mat4x3 to_clip;
};

SeenCluster load_seen_cluster(uint pair_index, uint cluster_and_draw) {
    uint draw = cluster_and_draw % PAIR_DRAWS, view = draw / 2u, side = draw % 2u;
    Pair pair = load_pair(pair_index);
    Cluster cluster = load_cluster(side == 0u ? pair.a : pair.b, cluster_and_draw / PAIR_DRAWS);
    mat4x3 to_clip = transpose(frame_matrix(view_row(pair_index, view)));
    return SeenCluster(view, side, pair_index * FITTED_VIEWS + view, cluster, float(side) * pair.offset, to_clip);
}

// Each triangle, in each pass, must put a vertex on the very same point, or a mesh would have cracks.
vec3 project(SeenCluster seen, vec3 corner) {
    precise vec3 point = corner + seen.offset;
    precise vec3 projected = seen.to_clip[0] * point.x + seen.to_clip[1] * point.y + seen.to_clip[2] * point.z + seen.to_clip[3];
    return projected;
}

mat3 load_projected(SeenCluster seen, uint triangle) {
    mat3 corners = load_triangle(seen.cluster, triangle);
    return mat3(project(seen, corners[0]), project(seen, corners[1]), project(seen, corners[2]));
}

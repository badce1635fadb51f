#version 450
// The volume's gradient. To move a fragment at which a ray enters or leaves the overlap changes the length inside by just
// as much. Its triangle's corners share that by their weights, and each view gives the component along its own rays.

#include "query/overlap/volume/layers.glsl"

void main() {
    Layer layer;
    if (!take_layer(layer)) return;
    VolumeRecord volume = load_volume(layer.tile.pair);
    if (!has_gradients(volume) || (arguments.is_second_round == 0u && needs_second_round(volume))) return;
    Counts behind = layer.ahead + count_of(layer.fragment);
    bool may_bound = may_be_inside_both(layer.tile, behind) || may_be_inside_both(layer.tile, layer.ahead);
    vec2 of_open_edges = sum_open_edges(layer.tile, point_on_ray(layer.tile, layer.ray, layer.fragment.depth), may_bound);
    int change = int(is_inside_both(behind, of_open_edges)) - int(is_inside_both(layer.ahead, of_open_edges));
    if (change == 0) return;

    Pair pair = load_pair(layer.tile.pair);
    uint side = side_of(layer.fragment), triangle = triangle_of(layer.fragment), place = triangle % CLUSTER_TRIANGLES;
    Cluster cluster = load_cluster(turned(pair, side != 0u).a, triangle / CLUSTER_TRIANGLES);
    mat3 wall = apply(view_matrix(pair, side, layer.tile.view), load_triangle(cluster, place));
    vec3 weights = weights_on_ray(seen_from(point_on_ray(layer.tile, layer.ray, 0.0), wall));
    ivec3 shares = change * ivec3(round(float(GRADIENT_SCALE) * (weights / (weights.x + weights.y + weights.z))));
    uvec3 corners = load_corners(cluster, place);
    uint word = volume.gradients_word + VIEWS * side + layer.tile.view;
    [[unroll]] for (uint n = 0u; n < 3u; n++) atomicAdd(state[word + 2u * VIEWS * model_vertex(cluster, corners[n])], uint(shares[n]));
}

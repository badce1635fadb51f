#version 450
// Bounds the distance of two clusters from both sides. Two near vertices give an upper bound, which shortens the pair's
// reach. The gap along the line between them is a lower bound, and the clusters are dropped if it is beyond that reach.

#include "resources/kernel.glsl"
#include "resources/atomic_keys.glsl"
#include "common/triangle.glsl"

// The vertex that is nearest to a point. `least` gets the least of any vertex along an axis.
vec3 nearest_vertex(Cluster cluster, vec3 point, vec3 axis, out float least) {
    vec4 nearest = vec4(point, HUGE);
    least = HUGE;
    for (uint index = 0u; index < cluster.vertex_count; index++) {
        uvec4 row = skinned_row(cluster, index);
        vec4 vertex = vec4(xyz(row), dot(xyz(row) - point, xyz(row) - point));
        nearest = vertex.w < nearest.w && (row.w & cluster.surface_triangles) != 0u ? vertex : nearest;
        least = min(least, dot(axis, vertex.xyz));
    }
    return nearest.xyz;
}

void main() {
    ClusterPair item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.pair);
    Cluster a = load_cluster(pair.a, item.a), b = load_cluster(pair.b, item.b);
    if (!is_skinned_for(item.pair, a, b) || a.surface_triangles == 0u || b.surface_triangles == 0u) return;
    Box box_a = load_box(pair.a, item.a), box_b = load_box(pair.b, item.b);
    float slack = BOUNDS_SLACK * length(magnitude_of(box_a) + magnitude_of(box_b) + abs(pair.offset)), least_a, least_b;

    vec3 on_b = nearest_vertex(b, centre_of(box_a) - pair.offset, vec3(0.0), least_b) + pair.offset;
    vec3 on_a = nearest_vertex(a, on_b, vec3(0.0), least_a);
    vec3 axis = unit(on_b - on_a);
    on_b = nearest_vertex(b, on_a - pair.offset, axis, least_b) + pair.offset;
    on_a = nearest_vertex(a, on_b, -axis, least_a);
    float gap = least_b + dot(axis, pair.offset) + least_a;
    if (gap - slack <= shorten_reach(pair, distance(on_a, on_b) + slack)) append(item);
}

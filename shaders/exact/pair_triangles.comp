#version 450
// Pairs one triangle with those of a cluster that its box and its plane do not rule out.
// Items are (pair, a's triangle, b's cluster, b's triangles as bits). It appends (pair, a's triangle, b's).

#include "common/kernel.glsl"
#include "exact/separation.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.x);
    Cluster cluster_a = load_cluster(pair.a, item.y / CLUSTER_TRIANGLES);
    mat3 a = load_triangle(cluster_a, item.y % CLUSTER_TRIANGLES);
    vec3 normal = cross(unit(a[1] - a[0]), unit(a[2] - a[0]));
    Cluster cluster_b = load_cluster(pair.b, item.z);
    uint first_b = item.z * CLUSTER_TRIANGLES;

    uint kept = 0u;
    for (uint left = item.w; left != 0u;) {
        uint triangle = pop_bit(left);
        mat3 b = load_triangle(cluster_b, triangle);
        vec3 tolerance = touch_tolerance(a, b);
        b = shifted(b, pair.offset);
        // Within one mesh, neighbours always touch.
        bool is_skipped = pair.a.index == pair.b.index && (first_b + triangle <= item.y || (cluster_a.mesh == cluster_b.mesh && share_a_corner(a, b)));
        if (!is_skipped && boxes_touch(a, b, tolerance) && !separates(normal, a, b, tolerance)) kept |= 1u << triangle;
    }
    while (kept != 0u) append(uvec4(item.x, item.y, first_b + pop_bit(kept), 0u));
}

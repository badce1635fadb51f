#version 450
// Pairs each triangle of a bundle with those of a cluster that its plane and its edges do not rule out.
// Items are (pair, a's cluster, b's, a bundle of a's triangles). It appends (pair, a's triangle, b's).
//
// From here on a triangle is `cluster * CLUSTER_TRIANGLES + its place in the cluster`.

#include "resources/kernel.glsl"
#include "common/triangle.glsl"
#include "mesh/bundle.glsl"
#include "mesh/sieve.glsl"

// Along the triangle's normal, and across each of its edges.
Slabs slabs_around(mat3 triangle, vec3 slack) {
    vec3 edges[3] = vec3[](triangle[1] - triangle[0], triangle[2] - triangle[1], triangle[0] - triangle[2]);
    vec3 normal = unit(cross(edges[0], edges[1]));
    mat4x3 axes = mat4x3(normal, cross(normal, edges[0]), cross(normal, edges[1]), cross(normal, edges[2]));
    vec4 a = triangle[0] * axes, b = triangle[1] * axes, c = triangle[2] * axes;
    vec4 margin = slack * mat4x3(abs(axes[0]), abs(axes[1]), abs(axes[2]), abs(axes[3]));
    return Slabs(axes, min(a, min(b, c)) - margin, max(a, max(b, c)) + margin);
}

uint byte_of(uint bundle, uint n) { return (bundle >> (8u * n)) & 0xffu; }

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.x);
    Cluster a = load_cluster(pair.a, item.y), b = load_cluster(pair.b, item.z);
    vec3 slack = BOUNDS_SLACK * (magnitude_of(load_box(pair.a, item.y)) + magnitude_of(load_box(pair.b, item.z)));

    mat3 triangles[BUNDLE_SIZE];
    Slabs slabs[BUNDLE_SIZE];
    Sieve sieves[BUNDLE_SIZE];
    [[unroll]] for (uint n = 0u; n < BUNDLE_SIZE; n++) {
        triangles[n] = load_triangle(a, byte_of(item.w, n) % CLUSTER_TRIANGLES);
        slabs[n] = slabs_around(shifted(triangles[n], -pair.offset), slack);
        sieves[n] = EMPTY_SIEVE;
    }
    for (uint index = 0u; index < b.vertex_count; index++) {
        uvec4 vertex = skinned_row(b, index);
        [[unroll]] for (uint n = 0u; n < BUNDLE_SIZE; n++) pour(sieves[n], slabs[n], vertex);
    }

    // Within one mesh, the triangles that share a corner always touch.
    uvec4 neighbours = uvec4(0u);
    for (uint index = pair.is_one_actor && a.mesh == b.mesh ? 0u : b.vertex_count; index < b.vertex_count; index++) {
        uvec4 vertex = skinned_row(b, index);
        [[unroll]] for (uint n = 0u; n < BUNDLE_SIZE; n++) neighbours[n] |= has_corner(triangles[n], xyz(vertex)) ? vertex.w : 0u;
    }

    uvec4 kept = uvec4(0u);
    [[unroll]] for (uint n = 0u; n < BUNDLE_SIZE; n++) {
        uint own = byte_of(item.w, n);
        uint wanted = (own & IS_FILLED) == 0u ? 0u : (own & MEETS_ONLY_MIXED) != 0u ? b.mixed_triangles : b.surface_triangles;
        if (pair.is_one_actor && item.y == item.z) wanted &= ~1u << (own % CLUSTER_TRIANGLES);
        kept[n] = kept_by(sieves[n]) & wanted & ~neighbours[n];
    }

    ivec4 counts = bitCount(kept);
    Run run = reserve_for(item.x, uint(counts.x + counts.y + counts.z + counts.w));
    while (kept != uvec4(0u)) {
        uint n = kept.x != 0u ? 0u : kept.y != 0u ? 1u : kept.z != 0u ? 2u : 3u;
        uint left = kept.x != 0u ? kept.x : kept.y != 0u ? kept.y : kept.z != 0u ? kept.z : kept.w;
        uvec2 places = uvec2(byte_of(item.w, n) % CLUSTER_TRIANGLES, pop_bit(left));
        put(run, uvec4(item.x, item.yz * CLUSTER_TRIANGLES + places, 0u));
        kept = mix(kept, uvec4(left), equal(uvec4(n), uvec4(0u, 1u, 2u, 3u)));
    }
}

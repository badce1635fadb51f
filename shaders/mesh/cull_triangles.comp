#version 450
// Keeps those triangles of one cluster that reach the other. It takes the larger cluster, which has fewer there.
// Items are (pair, a's cluster, b's, whether the contact of their bones is known).
// It appends (pair, the bundle's cluster, the other, a bundle).

#include "resources/kernel.glsl"
#include "resources/ranks.glsl"
#include "mesh/bundle.glsl"
#include "cull/sieve.glsl"

float size_of(Box box) { return dot(half_size_of(box), vec3(1.0)); }

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.x);
    bool is_of_b = size_of(load_box(pair.b, item.z)) > size_of(load_box(pair.a, item.y));
    pair = turned(pair, is_of_b);
    if (is_of_b) item.yz = item.zy;
    Box box_a = load_box(pair.a, item.y), box_b = load_box(pair.b, item.z);
    Cluster a = load_cluster(pair.a, item.y), b = load_cluster(pair.b, item.z);
    if (!is_skinned_for(item.x, a, b)) return;
    vec3 slack = BOUNDS_SLACK * (magnitude_of(box_a) + magnitude_of(box_b));

    uint of_b = b.surface_triangles & triangles_within(b, widened(slabs_of(widened(shifted(box_a, -pair.offset), slack)), reach_of(pair)));
    if (item.w != 0u && a.mixed_triangles == 0u) of_b &= b.mixed_triangles;
    uint of_a = a.surface_triangles & triangles_within(a, widened(widened(shifted(slabs_around(b, of_b), pair.offset), slack), reach_of(pair)));
    uint known = item.w != 0u ? ~a.mixed_triangles : 0u;
    if ((of_b & b.mixed_triangles) == 0u) of_a &= ~known;

    Run run = reserve_for(item.x, (uint(bitCount(of_a)) + BUNDLE_SIZE - 1u) / BUNDLE_SIZE);
    while (of_a != 0u) {
        uint bundle = is_of_b ? IS_OF_B : 0u;
        [[unroll]] for (uint n = 0u; n < BUNDLE_SIZE; n++) {
            if (of_a == 0u) continue;
            uint triangle = pop_bit(of_a);
            bundle |= (triangle | IS_FILLED | ((known >> triangle) & 1u) * MEETS_ONLY_MIXED) << (8u * n);
        }
        put(run, uvec4(item.xyz, bundle));
    }
}

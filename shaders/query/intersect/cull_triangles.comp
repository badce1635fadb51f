#version 450
// Slab culling, cluster against cluster: keeps those triangles of one that reach the other, in bundles.
// It takes them from the larger cluster, which has fewer there.

#include "resources/kernel.glsl"
#include "resources/atomic_keys.glsl"
#include "query/intersect/bundle.glsl"
#include "bvh/slabs.glsl"

float size_of(Box box) { return dot(half_size_of(box), vec3(1.0)); }

void main() {
    ClusterPair item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.pair);
    bool is_of_b = size_of(load_box(pair.b, item.b)) > size_of(load_box(pair.a, item.a));
    pair = turned(pair, is_of_b);
    if (is_of_b) item = ClusterPair(item.pair, item.b, item.a, item.has_contact);
    Box box_a = load_box(pair.a, item.a), box_b = load_box(pair.b, item.b);
    Cluster a = load_cluster(pair.a, item.a), b = load_cluster(pair.b, item.b);
    if (!is_skinned_for(item.pair, a, b)) return;
    vec3 slack = BOUNDS_SLACK * (magnitude_of(box_a) + magnitude_of(box_b));

    uint of_b = tested_triangles(pair.b, b) & triangles_within(b, widened(slabs_of(widened(shifted(box_a, -pair.offset), slack)), reach_of(pair)));
    if (item.has_contact != 0u && a.mixed_triangles == 0u) of_b &= b.mixed_triangles;
    uint of_a = tested_triangles(pair.a, a) & triangles_within(a, widened(widened(shifted(slabs_around(b, of_b), pair.offset), slack), reach_of(pair)));
    uint known = item.has_contact != 0u ? ~a.mixed_triangles : 0u;
    if ((of_b & b.mixed_triangles) == 0u) of_a &= ~known;

    Run run = reserve_for(item.pair, (uint(bitCount(of_a)) + BUNDLE_SIZE - 1u) / BUNDLE_SIZE);
    while (of_a != 0u) {
        uint bundle = is_of_b ? IS_OF_B : 0u;
        [[unroll]] for (uint n = 0u; n < BUNDLE_SIZE; n++) {
            if (of_a == 0u) continue;
            uint triangle = pop_bit(of_a);
            bundle |= (triangle | IS_FILLED | ((known >> triangle) & 1u) * MEETS_ONLY_MIXED) << (8u * n);
        }
        put(run, TriangleBundle(item.pair, item.a, item.b, bundle));
    }
}

#version 450
// Slab culling, cluster against cluster: keeps those triangles of one that reach the other, in bundles.
// It takes them from the larger cluster, which has fewer there.

#define SHARES_ITEMS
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
    if (is_of_b) item = ClusterPair(item.pair, item.b, item.a, item.spared);
    Box box_a = load_box(pair.a, item.a), box_b = load_box(pair.b, item.b);
    Cluster a = load_cluster(pair.a, item.a), b = load_cluster(pair.b, item.b);
    if (!is_skinned_for(item.pair, a, b)) a.vertex_count = b.vertex_count = b.first_vertex = 0u;
    vec3 slack = BOUNDS_SLACK * (magnitude_of(box_a) + magnitude_of(box_b));
    bool spares_mixed_of_a = (item.spared & (is_of_b ? MIXED_OF_B : MIXED_OF_A)) != 0u;
    bool spares_mixed_of_b = (item.spared & (is_of_b ? MIXED_OF_A : MIXED_OF_B)) != 0u;
    bool is_a_try = item.spared == ONLY_A_TRY;

    uint of_b = tested_triangles(pair.b, b) & triangles_within(b, widened(slabs_of(widened(shifted(box_a, -pair.offset), slack)), reach_of(pair)));
    if (spares_mixed_of_a) of_b &= b.mixed_triangles;
    if (is_a_try) of_b &= ~b.mixed_triangles;
    uint of_a = tested_triangles(pair.a, a) & triangles_within(a, widened(widened(shifted(slabs_around(b, of_b), pair.offset), slack), reach_of(pair)));
    if (spares_mixed_of_b) of_a &= a.mixed_triangles;
    if (is_a_try) of_a &= ~a.mixed_triangles;
    uint meet_only_mixed = spares_mixed_of_a ? ~0u : (item.spared & UNMIXED) != 0u ? ~a.mixed_triangles : 0u;
    if ((of_b & b.mixed_triangles) == 0u) of_a &= ~meet_only_mixed;
    if (!is_lead_sharer()) return;

    uint bundles = (uint(bitCount(of_a)) + BUNDLE_SIZE - 1u) / BUNDLE_SIZE;
    Run run = reserve_for(item.pair, is_a_try ? min(bundles, 1u) : bundles);
    while (has_room(run)) {
        uint bundle = (is_of_b ? IS_OF_B : 0u) | (is_a_try ? TAKES_ONE : 0u);
        [[unroll]] for (uint n = 0u; n < BUNDLE_SIZE; n++) {
            if (of_a == 0u) continue;
            uint triangle = pop_bit(of_a);
            bundle |= (triangle | IS_FILLED | ((meet_only_mixed >> triangle) & 1u) * MEETS_ONLY_MIXED) << (8u * n);
        }
        put(run, TriangleBundle(item.pair, item.a, item.b, bundle));
    }
}

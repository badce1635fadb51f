#version 450
// Slab culling, triangle against cluster: pairs each triangle of a bundle with those that its plane and its edges do not rule out.

#define SHARES_ITEMS
#include "resources/kernel.glsl"
#include "resources/atomic_keys.glsl"
#include "common/triangle.glsl"
#include "query/intersect/bundle.glsl"
#include "query/intersect/separating_axes.glsl"
#include "bvh/slabs.glsl"

// An invocation that is alone has all triangles of its bundle. Sharers have one each, and those of one take b's vertices in turn.
const uint OWN_TRIANGLES = (BUNDLE_SIZE + SHARERS - 1u) / SHARERS, TRIANGLE_SHARERS = SHARERS * OWN_TRIANGLES / BUNDLE_SIZE;

uint byte_of(uint bundle, uint n) { return (bundle >> (8u * n)) & 0xffu; }

// Removes the first pair from the sets of b's triangles, and gives its place in the bundle and b's triangle.
uvec2 pop_pair(inout uvec4 sets) {
    uint n = sets.x != 0u ? 0u : sets.y != 0u ? 1u : sets.z != 0u ? 2u : 3u;
    uint left = sets.x != 0u ? sets.x : sets.y != 0u ? sets.y : sets.z != 0u ? sets.z : sets.w;
    uint triangle = pop_bit(left);
    sets = mix(sets, uvec4(left), equal(uvec4(n), uvec4(0u, 1u, 2u, 3u)));
    return uvec2(n, triangle);
}

void main() {
    TriangleBundle item;
    if (!take_item(item)) return;
    bool is_of_b = (item.bundle & IS_OF_B) != 0u, takes_one = (item.bundle & TAKES_ONE) != 0u;
    Pair pair = turned(load_pair(item.pair), is_of_b);
    Cluster a = load_cluster(pair.a, item.cluster), b = load_cluster(pair.b, item.other_cluster);
    vec3 slack = BOUNDS_SLACK * (magnitude_of(load_box(pair.a, item.cluster)) + magnitude_of(load_box(pair.b, item.other_cluster)));
    float reach = reach_of(pair);
    uint bundle = item.bundle >> (8u * (sharer() / TRIANGLE_SHARERS)), turn = sharer() % TRIANGLE_SHARERS;

    mat3 triangles[BUNDLE_SIZE];
    Slabs slabs[BUNDLE_SIZE];
    SlabMasks masks[BUNDLE_SIZE];
    [[unroll]] for (uint n = 0u; n < OWN_TRIANGLES; n++) {
        triangles[n] = load_triangle(a, byte_of(bundle, n) % CLUSTER_TRIANGLES);
        mat3 seen = shifted(triangles[n], -pair.offset);
        slabs[n] = widened(widened(slabs_around(seen, axes_of(seen)), slack), reach);
        masks[n] = NO_SLAB_MASKS;
    }
    for (uint index = turn; index < b.vertex_count; index += TRIANGLE_SHARERS) {
        uvec4 vertex = skinned_row(b, index);
        [[unroll]] for (uint n = 0u; n < OWN_TRIANGLES; n++) add_vertex(masks[n], slabs[n], vertex);
    }

    // Within one mesh, the triangles that share a corner always touch. That is no crossing, but it is their distance.
    bool spares_neighbours = VARIANT != WITHIN_REACH && pair.is_one_actor && a.mesh == b.mesh;
    uvec4 neighbours = uvec4(0u);
    for (uint index = spares_neighbours ? turn : b.vertex_count; index < b.vertex_count; index += TRIANGLE_SHARERS) {
        uvec4 vertex = skinned_row(b, index);
        [[unroll]] for (uint n = 0u; n < OWN_TRIANGLES; n++) neighbours[n] |= has_corner(triangles[n], xyz(vertex)) ? vertex.w : 0u;
    }
    neighbours = or_of_sharers(neighbours, TRIANGLE_SHARERS);

    uvec4 kept = uvec4(0u);
    [[unroll]] for (uint n = 0u; n < OWN_TRIANGLES; n++) {
        uint own = byte_of(bundle, n);
        uint wanted = (own & IS_FILLED) == 0u ? 0u : (own & MEETS_ONLY_MIXED) != 0u ? b.mixed_triangles & b.surface_triangles : tested_triangles(pair.b, b);
        if (pair.is_one_actor && pair.a.first_box + item.cluster == pair.b.first_box + item.other_cluster) wanted &= ~1u << (own % CLUSTER_TRIANGLES);
        kept[n] = kept_by(masks[n], TRIANGLE_SHARERS) & wanted & ~neighbours[n];
    }
    // From here on those sharers have a share of b's triangles each, but where one is enough.
    uint share = (~0u / ((1u << TRIANGLE_SHARERS) - 1u)) << turn;
    kept &= is_spare ? 0u : !takes_one ? share : turn == 0u ? ~b.mixed_triangles : 0u;

    for (uvec4 left = kept; left != uvec4(0u);) {
        uvec2 one = pop_pair(left);
        mat3 own = OWN_TRIANGLES == 1u || one.x == 0u ? triangles[0] : one.x == 1u ? triangles[1] : one.x == 2u ? triangles[2] : triangles[3];
        mat3 seen = shifted(own, -pair.offset), other = load_triangle(b, one.y);
        bool is_apart = VARIANT == WITHIN_REACH
            ? gap_along(unit((other - seen) * vec3(1.0)), seen, other, slack) > reach
            : are_plainly_apart(seen, other, slack);
        kept &= ~(uvec4(equal(uvec4(one.x), uvec4(0u, 1u, 2u, 3u))) * (uint(is_apart) << one.y));
        if (takes_one && !is_apart) {
            kept &= ~left;
            left = uvec4(0u);
        }
    }

    // That one is the first of the whole bundle, as it is without sharers.
    uint finders = or_of_sharers(uvec4(uint(kept.x != 0u) << sharer())).x;
    if (SHARERS != 1u && takes_one && uint(findLSB(finders)) != sharer()) kept = uvec4(0u);

    ivec4 counts = bitCount(kept);
    Run run = reserve_for(item.pair, uint(counts.x + counts.y + counts.z + counts.w));
    while (kept != uvec4(0u)) {
        uvec2 one = pop_pair(kept);
        uvec2 both = uvec2(item.cluster, item.other_cluster) * CLUSTER_TRIANGLES + uvec2(byte_of(bundle, one.x) % CLUSTER_TRIANGLES, one.y);
        put(run, is_of_b ? TrianglePair(item.pair, both.y, both.x) : TrianglePair(item.pair, both.x, both.y));
    }
}

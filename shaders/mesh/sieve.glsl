// Finds a cluster's triangles that may reach a region, from its vertices alone.
//
// Each skinned vertex carries a bit for each of its triangles. A triangle misses a slab only if all its
// corners lie beyond one side. So it takes one read for each vertex, and none for a triangle.

#ifndef SIEVE_GLSL
#define SIEVE_GLSL

#include "resources/records.glsl"

// The space between two planes along each of four axes. An axis need not be of length one, or exact.
struct Slabs {
    mat4x3 axes;
    vec4 low;
    vec4 high;
};

// For each axis, the triangles with a corner that is not above its slab, and with one that is not below.
struct Sieve {
    uvec4 not_above;
    uvec4 not_below;
};

const Sieve EMPTY_SIEVE = Sieve(uvec4(0u), uvec4(0u));

void pour(inout Sieve sieve, Slabs slabs, uvec4 vertex) {
    vec4 along = xyz(vertex) * slabs.axes;
    sieve.not_above |= mix(uvec4(0u), vertex.wwww, lessThanEqual(along, slabs.high));
    sieve.not_below |= mix(uvec4(0u), vertex.wwww, greaterThanEqual(along, slabs.low));
}

uint kept_by(Sieve sieve) {
    uvec4 kept = sieve.not_above & sieve.not_below;
    return kept.x & kept.y & kept.z & kept.w;
}

Slabs slabs_of(Box box) {
    return Slabs(mat4x3(1.0), vec4(box.low, 0.0), vec4(box.high, 0.0));
}

// Lids among them.
uint triangles_within(Cluster cluster, Slabs slabs) {
    Sieve sieve = EMPTY_SIEVE;
    for (uint index = 0u; index < cluster.vertex_count; index++) pour(sieve, slabs, skinned_row(cluster, index));
    return kept_by(sieve);
}

Box box_around(Cluster cluster, uint triangles) {
    Box box = EMPTY_BOX;
    for (uint index = 0u; index < cluster.vertex_count; index++) {
        uvec4 vertex = skinned_row(cluster, index);
        if ((vertex.w & triangles) != 0u) box = including(box, xyz(vertex));
    }
    return box;
}

#endif

// Slab culling: finds the triangles of a cluster that may reach a region between four pairs of planes, an 8-DOP.
//
// A triangle misses the region if all three corners lie beyond the same plane. Each skinned vertex carries a bit mask of
// the triangles that use it, so one pass over the vertices tests all 32 triangles, and reads no index.

#ifndef SLABS_GLSL
#define SLABS_GLSL

#include "common/triangle.glsl"
#include "resources/kernel.glsl"

// The space between two planes along each of four axes. An axis need not be of length one, or exact.
struct Slabs {
    mat4x3 axes;
    vec4 low;
    vec4 high;
};

// For each axis, the triangles with a corner that is not above its slab, and with one that is not below.
struct SlabMasks {
    uvec4 not_above;
    uvec4 not_below;
};

const SlabMasks NO_SLAB_MASKS = SlabMasks(uvec4(0u), uvec4(0u));

void add_vertex(inout SlabMasks masks, Slabs slabs, uvec4 vertex) {
    vec4 along = xyz(vertex) * slabs.axes;
    masks.not_above |= mix(uvec4(0u), vertex.wwww, lessThanEqual(along, slabs.high));
    masks.not_below |= mix(uvec4(0u), vertex.wwww, greaterThanEqual(along, slabs.low));
}

// Runs of this many sharers have seen all the vertices between them.
uint kept_by(SlabMasks masks, uint sharers) {
    uvec4 kept = or_of_sharers(masks.not_above, sharers) & or_of_sharers(masks.not_below, sharers);
    return kept.x & kept.y & kept.z & kept.w;
}

uint kept_by(SlabMasks masks) { return kept_by(masks, SHARERS); }

Slabs slabs_of(Box box) {
    return Slabs(mat4x3(1.0), vec4(box.low, 0.0), vec4(box.high, 0.0));
}

Slabs shifted(Slabs slabs, vec3 offset) { return Slabs(slabs.axes, slabs.low + offset * slabs.axes, slabs.high + offset * slabs.axes); }

Slabs widened(Slabs slabs, vec3 margin) {
    vec4 along = margin * mat4x3(abs(slabs.axes[0]), abs(slabs.axes[1]), abs(slabs.axes[2]), abs(slabs.axes[3]));
    return Slabs(slabs.axes, slabs.low - along, slabs.high + along);
}

// By a distance in any direction.
Slabs widened(Slabs slabs, float reach) {
    vec4 along = reach * vec4(length(slabs.axes[0]), length(slabs.axes[1]), length(slabs.axes[2]), length(slabs.axes[3]));
    return VARIANT == 0u ? slabs : Slabs(slabs.axes, slabs.low - along, slabs.high + along);
}

// Along a triangle's normal, and across each of its edges.
mat4x3 axes_of(mat3 triangle) {
    vec3 edges[3] = vec3[](triangle[1] - triangle[0], triangle[2] - triangle[1], triangle[0] - triangle[2]);
    vec3 normal = unit(cross(edges[0], edges[1]));
    return mat4x3(normal, cross(normal, edges[0]), cross(normal, edges[1]), cross(normal, edges[2]));
}

Slabs slabs_around(mat3 triangle, mat4x3 axes) {
    vec4 a = triangle[0] * axes, b = triangle[1] * axes, c = triangle[2] * axes;
    return Slabs(axes, min(a, min(b, c)), max(a, max(b, c)));
}

// They include the caps, which close a mesh's small openings and are no part of its surface.
uint triangles_within(Cluster cluster, Slabs slabs) {
    SlabMasks masks = NO_SLAB_MASKS;
    for (uint index = sharer(); index < cluster.vertex_count; index += SHARERS) add_vertex(masks, slabs, skinned_row(cluster, index));
    return kept_by(masks);
}

vec3 normal_of(Cluster cluster, int triangle) {
    mat3 t = load_triangle(cluster, uint(max(triangle, 0)));
    return cross(t[1] - t[0], t[2] - t[0]);
}

// The world's axes, and the triangles' normal, since a patch of surface is thin that way.
mat4x3 axes_of(Cluster cluster, uint triangles) {
    mat4x3 axes = mat4x3(1.0);
    axes[3] = unit(normal_of(cluster, findLSB(triangles)) + normal_of(cluster, findMSB(triangles)));
    return axes;
}

Slabs slabs_around(Cluster cluster, uint triangles) {
    mat4x3 axes = axes_of(cluster, triangles);
    Slabs slabs = Slabs(axes, vec4(HUGE), vec4(-HUGE));
    for (uint index = sharer(); index < cluster.vertex_count; index += SHARERS) {
        uvec4 vertex = skinned_row(cluster, index);
        vec4 along = xyz(vertex) * axes;
        if ((vertex.w & triangles) != 0u) slabs = Slabs(axes, min(slabs.low, along), max(slabs.high, along));
    }
    return Slabs(axes, min_of_sharers(slabs.low), max_of_sharers(slabs.high));
}

#endif

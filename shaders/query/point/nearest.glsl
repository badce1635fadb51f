// The triangle of an actor that is nearest to a point, by a nearest-first walk of its BVH.

#ifndef NEAREST_GLSL
#define NEAREST_GLSL

#include "bvh/slabs.glsl"
#include "bvh/walk.glsl"

// A quicker `nearest_on`, for choosing among triangles.
float squared_gap(mat3 t, vec3 point) {
    t = shifted(t, -point);
    float least = HUGE;
    [[unroll]] for (int n = 0; n < 3; n++) {
        vec3 on_edge = mix(t[n], t[(n + 1) % 3], fraction_along(t[n], t[(n + 1) % 3], vec3(0.0)));
        least = min(least, dot(on_edge, on_edge));
    }
    vec3 one = t[1] - t[0], other = t[2] - t[0], normal = cross(one, other);
    float area = dot(normal, normal), height = dot(normal, t[0]);
    bool is_over = area > 1e-10 * dot(one, one) * dot(other, other) && smallest(areas_around(t, normal, vec3(0.0))) >= 0.0;
    return is_over ? min(least, height * (height / area)) : least;
}

// Brings the nearest triangle so far up to date with some of a cluster's.
void find_nearer(Cluster cluster, uint node, uint triangles, vec3 point, inout float least_squared_gap, inout uint nearest) {
    while (triangles != 0u) {
        uint triangle = pop_bit(triangles);
        float gap = squared_gap(load_triangle(cluster, triangle), point);
        nearest = gap < least_squared_gap ? node * CLUSTER_TRIANGLES + triangle : nearest;
        least_squared_gap = min(least_squared_gap, gap);
    }
}

// The triangles of a cluster that may come within reach of a point, judged along the ways to its box.
uint triangles_near(Cluster cluster, Box box, vec3 point, float reach) {
    mat4x3 axes = mat4x3(0.0);
    axes[0] = unit(centre_of(box) - point);
    axes[1] = unit(clamp(point, box.low, box.high) - point);
    vec4 along = point * axes;
    return cluster.surface_triangles & triangles_within(cluster, Slabs(axes, along - reach, along + reach));
}

struct Nearest {
    // NONE if there is none within reach.
    uint triangle;
    float squared_gap;
    // Too many clusters came into question. That happens only where all lie about as far away, as in the middle of a ball.
    bool needs_brute_force;
};

// It stops at the first triangle that is nearer than `enough`.
Nearest find_nearest(Actor actor, vec3 point, float squared_reach, float enough, inout bool is_skinned) {
    NodeFilter sought = NodeFilter(Box(point, point), squared_reach, 0u);
    uint nearest = NONE;
    Walk walk = start_walk(actor);
    for (uint clusters = 0u; goes_on(walk) && sought.squared_reach >= enough * enough && clusters < MOST_CLUSTERS; clusters++) {
        uint node;
        Cluster cluster;
        bool is_there = take_cluster(walk, actor, sought, node, cluster, is_skinned);
        uint left = is_there ? triangles_near(cluster, load_box(actor, node), point, sqrt(sought.squared_reach)) : 0u;
        find_nearer(cluster, node, left, point, sought.squared_reach, nearest);
    }
    return Nearest(nearest, sought.squared_reach, goes_on(walk) && sought.squared_reach >= enough * enough);
}

#endif

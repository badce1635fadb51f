// The closest points of two triangles that do not cross, from their nine pairs of edges and six corners, and a separating axis.

#ifndef CLOSEST_POINTS_GLSL
#define CLOSEST_POINTS_GLSL

#include "common/triangle.glsl"

struct ClosestPoints {
    vec3 on_a;
    vec3 on_b;
    float squared_gap;
};

ClosestPoints nearer(ClosestPoints best, vec3 on_a, vec3 on_b) {
    float squared_gap = dot(on_b - on_a, on_b - on_a);
    return squared_gap < best.squared_gap ? ClosestPoints(on_a, on_b, squared_gap) : best;
}

// Each is the nearest to the other, even if the edges are parallel or have no length.
ClosestPoints between_edges(vec3 from_a, vec3 to_a, vec3 from_b, vec3 to_b, vec3 along_a, vec3 along_b) {
    vec3 facing = cross(along_b, cross(along_a, along_b));
    float rise = dot(facing, to_a - from_a);
    vec3 on_a = mix(from_a, to_a, rise == 0.0 ? 0.0 : clamp(dot(facing, from_b - from_a) / rise, 0.0, 1.0));
    vec3 on_b = from_b + (to_b - from_b) * fraction_along(from_b, to_b, on_a);
    on_a = from_a + (to_a - from_a) * fraction_along(from_a, to_a, on_b);
    return ClosestPoints(on_a, on_b, dot(on_b - on_a, on_b - on_a));
}

// Whether a point's foot on a triangle's plane lies on the triangle.
bool is_over(mat3 t, vec3 normal, vec3 point) {
    float height = abs(dot(normal, point - t[0]));
    return smallest(areas_around(t, normal, point)) > 0.0 && overlap(with_slack(box_of(t)), widened(Box(point, point), vec3(height)));
}

// `edges` gets the direction of each triangle's edge that is nearest to the other's.
ClosestPoints nearest_between(mat3 a, mat3 b, vec3 normal_a, vec3 normal_b, out mat2x3 edges) {
    ClosestPoints best = ClosestPoints(a[0], b[0], HUGE);
    mat3 edges_a = unit_edges(a), edges_b = unit_edges(b);
    edges = mat2x3(edges_a[0], edges_b[0]);
    [[unroll]] for (int i = 0; i < 3; i++) {
        [[unroll]] for (int j = 0; j < 3; j++) {
            ClosestPoints one = between_edges(a[i], a[(i + 1) % 3], b[j], b[(j + 1) % 3], edges_a[i], edges_b[j]);
            if (one.squared_gap < best.squared_gap) {
                best = one;
                edges = mat2x3(edges_a[i], edges_b[j]);
            }
        }
    }
    [[unroll]] for (int i = 0; i < 3; i++) {
        if (is_over(b, normal_b, a[i])) best = nearer(best, a[i], a[i] - dot(normal_b, a[i] - b[0]) * normal_b);
        if (is_over(a, normal_a, b[i])) best = nearer(best, b[i] - dot(normal_a, b[i] - a[0]) * normal_a, b[i]);
    }
    return best;
}

// The wider of two gaps, each a unit axis from a to b and a length. Any axis gives a length that the distance is not below.
vec4 wider(vec4 best, vec3 axis, mat3 a, mat3 b) {
    axis = unit(axis);
    vec3 along_a = axis * a, along_b = axis * b;
    float forward = smallest(along_b) - largest(along_a), backward = smallest(along_a) - largest(along_b);
    vec4 gap = forward >= backward ? vec4(axis, forward) : vec4(-axis, backward);
    return axis != vec3(0.0) && gap.w > best.w ? gap : best;
}

// The way between the nearest points would do, but a large triangle magnifies its rounding. So it is tried
// again square to the edges and the faces.
vec4 widest_gap(mat3 a, mat3 b) {
    vec3 normal_a = unit_normal(a), normal_b = unit_normal(b);
    mat2x3 edges;
    ClosestPoints nearest = nearest_between(a, b, normal_a, normal_b, edges);
    vec3 way = nearest.on_b - nearest.on_a;
    vec4 gap = wider(vec4(0.0, 1.0, 0.0, -HUGE), way, a, b);
    gap = wider(gap, way - dot(way, edges[0]) * edges[0], a, b);
    gap = wider(gap, way - dot(way, edges[1]) * edges[1], a, b);
    gap = wider(gap, cross(edges[0], edges[1]), a, b);
    return wider(wider(gap, normal_a, a, b), normal_b, a, b);
}

#endif

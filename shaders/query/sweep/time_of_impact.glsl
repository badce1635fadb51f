// The time of impact of two triangles whose corners move on straight lines, by Mirtich's conservative advancement.
// Bullet's `btContinuousConvexCollision` uses it for rigid convex shapes.
//
// Along a fixed axis, the gap between any two corners is linear in time, and the triangles are at least as far apart as
// the least such gap. So they can safely be moved on until that closes. The axis need not be exact for that.

#ifndef TIME_OF_IMPACT_GLSL
#define TIME_OF_IMPACT_GLSL

#include "common/closest_points.glsl"
#include "query/intersect/segment.glsl"
#include "query/intersect/separating_axes.glsl"

// Triangles that need more steps than this have been close all the way, and count as touching.
const uint MOST_ADVANCES = 256u;

struct MovingTriangle {
    mat3 start;
    mat3 travel;
};

mat3 at_time(MovingTriangle triangle, float time) { return triangle.start + time * triangle.travel; }

// A time up to which they stay `reach` apart, and at which they are within `slop` more. It is above 1 if there is none.
float time_of_impact(MovingTriangle a, MovingTriangle b, float reach, float slop, vec3 tolerance) {
    float time = 0.0;
    for (uint steps = 0u; steps < MOST_ADVANCES && time <= 1.0; steps++) {
        mat3 now_a = at_time(a, time), now_b = at_time(b, time);
        // A separating axis in xyz, and the gap along it in w.
        vec4 gap = widest_gap(now_a, now_b);
        float rounding = dot(abs(gap.xyz), tolerance), margin = reach + rounding;
        vec3 along_a = gap.xyz * now_a, along_b = gap.xyz * now_b;
        // The time until the first two corners close that gap. Any time above 1 means never.
        vec3 speeds_a = gap.xyz * a.travel, speeds_b = gap.xyz * b.travel, closing = vec3(2.0);
        [[unroll]] for (int n = 0; n < 3; n++) {
            closing = min(closing, (along_b - along_a[n] - margin) / max(speeds_a[n] - speeds_b, 1e-20));
        }
        bool touches = gap.w <= margin + max(slop, rounding);
        time += touches ? 0.0 : smallest(closing);
        steps = touches ? MOST_ADVANCES : steps;
    }
    return time;
}

// The nearest points of two triangles, which may cross.
ClosestPoints touching_points(mat3 a, mat3 b, vec3 tolerance) {
    vec3 normal_a = unit_normal(a), normal_b = unit_normal(b);
    mat2x3 edges;
    ClosestPoints nearest = nearest_between(a, b, normal_a, normal_b, edges);
    Segment segment = shared_segment(a, b, normal_a, normal_b, 1.1 * length(tolerance));
    vec3 middle = 0.5 * (segment.start + segment.end);
    return triangles_touch(a, b, tolerance) ? ClosestPoints(middle, middle, 0.0) : nearest;
}

#endif

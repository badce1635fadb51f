// When two triangles first touch, if each corner moves on a straight line: conservative advancement.
//
// Along a fixed axis, the gap between any two corners is linear in time, and the triangles are at least as far apart as
// the least such gap. So they can safely be moved on until that closes. The axis need not be exact for that.

#ifndef ADVANCE_GLSL
#define ADVANCE_GLSL

#include "common/nearest.glsl"
#include "mesh/segment.glsl"
#include "mesh/separation.glsl"

// Triangles that need more steps than this have been close all the way, and count as touching.
const uint MOST_ADVANCES = 256u;

struct MovingTriangle {
    mat3 start;
    mat3 travel;
};

mat3 at_share(MovingTriangle triangle, float share) { return triangle.start + share * triangle.travel; }

// A share up to which they stay `reach` apart, and at which they are within `nearly` more. It is above 1 if there is none.
float first_touch(MovingTriangle a, MovingTriangle b, float reach, float nearly, vec3 tolerance) {
    float share = 0.0;
    for (uint steps = 0u; steps < MOST_ADVANCES && share <= 1.0; steps++) {
        mat3 now_a = at_share(a, share), now_b = at_share(b, share);
        vec4 gap = widest_gap(now_a, now_b);
        float rounding = dot(abs(gap.xyz), tolerance), margin = reach + rounding;
        vec3 along_a = gap.xyz * now_a, along_b = gap.xyz * now_b;
        vec3 speeds_a = gap.xyz * a.travel, speeds_b = gap.xyz * b.travel, closing = vec3(2.0);
        [[unroll]] for (int n = 0; n < 3; n++) {
            closing = min(closing, (along_b - along_a[n] - margin) / max(speeds_a[n] - speeds_b, 1e-20));
        }
        bool touches = gap.w <= margin + max(nearly, rounding);
        share += touches ? 0.0 : smallest(closing);
        steps = touches ? MOST_ADVANCES : steps;
    }
    return share;
}

// The nearest points of two triangles, which may cross.
Approach meeting_points(mat3 a, mat3 b, vec3 tolerance) {
    vec3 normal_a = unit_normal(a), normal_b = unit_normal(b);
    mat2x3 edges;
    Approach nearest = nearest_between(a, b, normal_a, normal_b, edges);
    Segment segment = shared_segment(a, b, normal_a, normal_b, 1.1 * length(tolerance));
    vec3 middle = 0.5 * (segment.start + segment.end);
    return triangles_touch(a, b, tolerance) ? Approach(middle, middle, 0.0) : nearest;
}

#endif

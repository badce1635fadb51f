// Whether two triangles cross or touch, by the separating axis test (SAT).
//
// Any axis along which there is a gap proves them apart, however roughly that axis was computed.
// So rounding never hides a crossing, and thin or zero-area triangles need no case of their own.

#ifndef SEPARATING_AXES_GLSL
#define SEPARATING_AXES_GLSL

#include "common/triangle.glsl"

// Positive if the axis parts them.
float gap_along(vec3 axis, mat3 a, mat3 b, vec3 tolerance) {
    vec3 along_a = axis * a, along_b = axis * b;
    return max(smallest(along_b) - largest(along_a), smallest(along_a) - largest(along_b)) - dot(abs(axis), tolerance);
}

// The corner that is alone on its side of a plane comes first. `heights` are the corners' above that plane.
mat3 lone_corner_first(mat3 t, vec3 heights) {
    bvec3 above = greaterThan(heights, vec3(0.0));
    return above.y == above.z ? t : above.x == above.z ? mat3(t[1], t[2], t[0]) : mat3(t[2], t[0], t[1]);
}

// Parts nearly all that `triangles_touch` would, once a's plane has failed to, with a fraction of its work.
// If each meets the other's plane, only the edges that pass through can give an axis.
bool are_plainly_apart(mat3 a, mat3 b, vec3 tolerance) {
    vec3 normal_a = cross(a[1] - a[0], a[2] - a[0]), normal_b = cross(b[1] - b[0], b[2] - b[0]);
    vec3 heights_a = normal_b * a - dot(normal_b, b[0]), heights_b = normal_a * b - dot(normal_a, a[0]);
    a = lone_corner_first(a, heights_a);
    b = lone_corner_first(b, heights_b);
    // Whether the two segments in the planes' common line run the same way.
    bool run_alike = (dot(normal_b, a[0] - a[1]) > 0.0) != (dot(normal_a, b[0] - b[1]) > 0.0);
    vec3 one = cross(a[1] - a[0], (run_alike ? b[2] : b[1]) - b[0]), other = cross(a[2] - a[0], (run_alike ? b[1] : b[2]) - b[0]);
    return max(gap_along(normal_b, a, b, tolerance), max(gap_along(one, a, b, tolerance), gap_along(other, a, b, tolerance))) > 0.0;
}

bool triangles_touch(mat3 a, mat3 b, vec3 tolerance) {
    // The boxes settle points and segments that lie on one line.
    float gap = overlap(widened(box_of(a), tolerance), box_of(b)) ? 0.0 : HUGE;
    b = shifted(b, -a[0]);
    a = mat3(vec3(0.0), a[1] - a[0], a[2] - a[0]);
    mat3 edges_a = unit_edges(a), edges_b = unit_edges(b);
    vec3 normal_a = normal_from(edges_a), normal_b = normal_from(edges_b);
    gap = max(gap, max(gap_along(normal_a, a, b, tolerance), gap_along(normal_b, a, b, tolerance)));

    // If both lie in one plane, each of these is its normal or zero. If not, it is not needed.
    vec3 any_edge = longer(longer(edges_a[0], edges_a[1]), longer(edges_b[0], edges_b[1]));
    vec3 plane = longer(longer(normal_a, normal_b), cross(any_edge, unit(b[0])));
    [[unroll]] for (int i = 0; i < 3; i++) {
        [[unroll]] for (int j = 0; j < 3; j++) {
            vec3 axis = cross(edges_a[i], edges_b[j]);
            gap = max(gap, gap_along(axis, a, b, tolerance));
            plane = longer(plane, axis);
        }
    }
    [[unroll]] for (int i = 0; i < 3; i++) {
        gap = max(gap, gap_along(cross(plane, edges_a[i]), a, b, tolerance));
        gap = max(gap, gap_along(cross(plane, edges_b[i]), a, b, tolerance));
    }
    return gap <= 0.0;
}

#endif

// Whether two triangles cross or touch, by separating axes.
//
// Any axis along which there is a gap proves them apart, however roughly that axis was computed.
// So rounding never hides a crossing, and thin or zero-area triangles need no case of their own.

#include "common/triangle.glsl"

// Positive if the axis parts them.
float gap_along(vec3 axis, mat3 a, mat3 b, vec3 tolerance) {
    vec3 along_a = axis * a, along_b = axis * b;
    return max(smallest(along_b) - largest(along_a), smallest(along_a) - largest(along_b)) - dot(abs(axis), tolerance);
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

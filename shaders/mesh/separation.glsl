// Whether two triangles cross or touch, by separating axes.
//
// Any axis along which there is a gap proves them apart, however roughly that axis was computed.
// So rounding never hides a crossing, and thin or zero-area triangles need no case of their own.

#include "common/triangle.glsl"

bool separates(vec3 axis, mat3 a, mat3 b, vec3 tolerance) {
    vec3 along_a = axis * a, along_b = axis * b;
    float gap = max(smallest(along_b) - largest(along_a), smallest(along_a) - largest(along_b));
    return gap > dot(abs(axis), tolerance);
}

bool boxes_touch(mat3 a, mat3 b, vec3 tolerance) { return overlap(widened(box_of(a), tolerance), box_of(b)); }

bool triangles_touch(mat3 a, mat3 b, vec3 tolerance) {
    // The boxes settle points and segments that lie on one line.
    bool apart = !boxes_touch(a, b, tolerance);
    b = shifted(b, -a[0]);
    a = shifted(a, -a[0]);
    mat3 edges_a = unit_edges(a), edges_b = unit_edges(b);
    vec3 normal_a = normal_from(edges_a), normal_b = normal_from(edges_b);
    apart = apart || separates(normal_a, a, b, tolerance) || separates(normal_b, a, b, tolerance);

    // If both lie in one plane, each of these is its normal or zero. If not, it is not needed.
    vec3 any_edge = longer(longer(edges_a[0], edges_a[1]), longer(edges_b[0], edges_b[1]));
    vec3 plane = longer(longer(normal_a, normal_b), cross(any_edge, unit(b[0])));
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            vec3 axis = cross(edges_a[i], edges_b[j]);
            apart = apart || separates(axis, a, b, tolerance);
            plane = longer(plane, axis);
        }
    }
    for (int i = 0; i < 3; i++) {
        apart = apart || separates(cross(plane, edges_a[i]), a, b, tolerance);
        apart = apart || separates(cross(plane, edges_b[i]), a, b, tolerance);
    }
    return !apart;
}

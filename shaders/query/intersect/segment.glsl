// The segment that two touching triangles share.
//
// Each end lies on an edge of one triangle. So each edge is clipped to the other triangle, a little
// thickened, and the outermost points that remain are the ends. That serves triangles in one plane too.

#ifndef SEGMENT_GLSL
#define SEGMENT_GLSL

#include "common/closest_points.glsl"

struct Segment {
    vec3 start;
    vec3 end;
    // How far the two lie along the triangles' common line.
    float lowest;
    float highest;
};

// Narrows a range of fractions of an edge to where a distance, given at its two ends, is not positive.
void clip(inout vec2 range, float from, float to) {
    float crossing = from == to ? 0.0 : from / (from - to);
    if (from > 0.0) range.x = to > 0.0 ? HUGE : max(range.x, crossing);
    else if (to > 0.0) range.y = min(range.y, crossing);
}

void stretch(inout Segment segment, vec3 point, vec3 line) {
    float along = dot(point, line);
    if (along < segment.lowest) segment = Segment(point, segment.end, along, segment.highest);
    if (along > segment.highest) segment = Segment(segment.start, point, segment.lowest, along);
}

void add_edges(inout Segment segment, mat3 own, mat3 other, vec3 normal, vec3 line, float tolerance) {
    if (normal == vec3(0.0)) return;
    mat3 edges = unit_edges(other), beyond;
    [[unroll]] for (int side = 0; side < 3; side++) beyond[side] = cross(edges[side], normal) * shifted(own, -other[side]) - tolerance;
    vec3 height = normal * shifted(own, -other[0]);
    // Past a sharp corner, the widened sides meet far from the triangle.
    Box near = widened(box_of(other), vec3(1.1 * tolerance));

    [[unroll]] for (int from = 0; from < 3; from++) {
        int to = (from + 1) % 3;
        vec2 range = vec2(0.0, 1.0);
        clip(range, height[from] - tolerance, height[to] - tolerance);
        clip(range, -height[from] - tolerance, -height[to] - tolerance);
        [[unroll]] for (int side = 0; side < 3; side++) clip(range, beyond[side][from], beyond[side][to]);
        if (range.x > range.y) continue;
        // An edge that passes through the plane gives just that point.
        bool passes = max(abs(height[from]), abs(height[to])) > tolerance && height[from] != height[to];
        if (passes) range = vec2(clamp(height[from] / (height[from] - height[to]), range.x, range.y));
        [[unroll]] for (int n = 0; n < 2; n++) {
            vec3 point = own[from] + range[n] * (own[to] - own[from]);
            if (overlap(near, Box(point, point))) stretch(segment, point, line);
        }
    }
}

// Where triangles without area touch: the point of a's edges that is nearest to b's.
vec3 nearest_between_edges(mat3 a, mat3 b, uint tries) {
    ClosestPoints best = ClosestPoints(a[0], b[0], HUGE);
    for (uint n = 0u; n < tries; n++) {
        ClosestPoints one = between_edges(a[0], a[1], b[0], b[1], unit(a[1] - a[0]), unit(b[1] - b[0]));
        best = nearer(best, one.on_a, one.on_b);
        b = mat3(b[1], b[2], b[0]);
        if (n % 3u == 2u) a = mat3(a[1], a[2], a[0]);
    }
    return best.on_a;
}

Segment shared_segment(mat3 a, mat3 b, vec3 normal_a, vec3 normal_b, float tolerance) {
    vec3 line = unit(longer(cross(normal_a, normal_b), 1e-6 * vec3(0.8, 0.5, 0.3)));
    Segment segment = Segment(a[0], a[0], HUGE, -HUGE);
    add_edges(segment, a, b, normal_b, line, tolerance);
    add_edges(segment, b, a, normal_a, line, tolerance);
    bool is_found = segment.lowest < HUGE;
    vec3 nearest = nearest_between_edges(a, b, is_found ? 0u : 9u);
    return is_found ? segment : Segment(nearest, nearest, 0.0, 0.0);
}

#endif

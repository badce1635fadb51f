// Triangles, as matrices whose columns are their corners. All of it holds for zero-area ones too.

#ifndef TRIANGLE_GLSL
#define TRIANGLE_GLSL

#include "common/box.glsl"

// Surfaces touch when their gap is below this share of their coordinates: four steps of an f32.
const float TOUCH = 5e-7;

// Of length one at any scale, or zero.
vec3 unit(vec3 v) {
    vec3 scaled = v / max(largest(abs(v)), 1.0 / HUGE);
    return scaled * inversesqrt(max(dot(scaled, scaled), 1.0 / HUGE));
}

vec3 longer(vec3 a, vec3 b) { return dot(a, a) >= dot(b, b) ? a : b; }

mat3 shifted(mat3 triangle, vec3 offset) { return triangle + mat3(offset, offset, offset); }

Box box_of(mat3 t) { return Box(min(t[0], min(t[1], t[2])), max(t[0], max(t[1], t[2]))); }

bool has_corner(mat3 t, vec3 point) { return t[0] == point || t[1] == point || t[2] == point; }

// Column n leaves corner n.
mat3 unit_edges(mat3 t) { return mat3(unit(t[1] - t[0]), unit(t[2] - t[1]), unit(t[0] - t[2])); }

// A fused multiply-add would leave a rounding error where parallel edges must give zero.
vec3 unfused_cross(vec3 a, vec3 b) {
    precise vec3 product = a.yzx * b.zxy - a.zxy * b.yzx;
    return product;
}

// It comes from the squarest corner, where a thin triangle loses least to rounding. Its length is
// the sine of that corner's angle.
vec3 normal_from(mat3 edges) {
    return longer(unfused_cross(edges[0], edges[1]),
        longer(unfused_cross(edges[1], edges[2]), unfused_cross(edges[2], edges[0])));
}

// Rounding tips a sliver's normal any way, and a tip along its length would move its plane the most.
vec3 unit_normal(mat3 t) {
    vec3 normal = unit(normal_from(unit_edges(t)));
    vec3 lengthwise = unit(longer(t[1] - t[0], longer(t[2] - t[1], t[0] - t[2])));
    return unit(normal - dot(normal, lengthwise) * lengthwise);
}

// The gap along each axis below which two triangles touch. Each is in its own actor's coordinates.
vec3 touch_tolerance(mat3 a, mat3 b) { return TOUCH * (magnitude_of(box_of(a)) + magnitude_of(box_of(b))); }

// For each corner, twice the signed area of the point and the opposite edge, seen along the normal.
vec3 areas_around(mat3 t, vec3 normal, vec3 point) {
    return vec3(
        dot(normal, cross(t[2] - t[1], point - t[1])),
        dot(normal, cross(t[0] - t[2], point - t[2])),
        dot(normal, cross(t[1] - t[0], point - t[0])));
}

struct ClosestPoint {
    vec3 point;
    vec3 barycentric;
    float gap;
};

ClosestPoint nearer(ClosestPoint best, mat3 triangle, vec3 barycentric, vec3 point) {
    vec3 candidate = triangle * barycentric;
    float gap = distance(candidate, point);
    return gap < best.gap ? ClosestPoint(candidate, barycentric, gap) : best;
}

float fraction_along(vec3 from, vec3 to, vec3 point) {
    return clamp(dot(point - from, to - from) / max(dot(to - from, to - from), 1.0 / HUGE), 0.0, 1.0);
}

// The triangle's nearest point. Each candidate lies on the triangle, however it was rounded.
ClosestPoint nearest_on(mat3 t, vec3 normal, vec3 point) {
    vec3 along = vec3(fraction_along(t[0], t[1], point), fraction_along(t[1], t[2], point), fraction_along(t[2], t[0], point));
    ClosestPoint best = ClosestPoint(t[0], vec3(1.0, 0.0, 0.0), HUGE);
    best = nearer(best, t, vec3(1.0 - along.x, along.x, 0.0), point);
    best = nearer(best, t, vec3(0.0, 1.0 - along.y, along.y), point);
    best = nearer(best, t, vec3(along.z, 0.0, 1.0 - along.z), point);

    vec3 areas = areas_around(t, normal, point);
    float height = dot(normal, point - t[0]);
    if (smallest(areas) > 0.0 && abs(height) < best.gap && overlap(with_slack(box_of(t)), widened(Box(point, point), vec3(abs(height))))) {
        best = ClosestPoint(point - height * normal, areas / (areas.x + areas.y + areas.z), abs(height));
    }
    return best;
}

#endif

// Ray and sphere casts against one triangle: its face, the cylinders around its edges, and the balls at its corners.
//
// The tolerance has a size for each axis, which follows the coordinates along that axis. So a floor that
// is kilometres wide is still met at its very height. It decides whether a probe touches, and never
// makes it stop short.

#include "common/triangle.glsl"
#include "resources/answers.glsl"

// A probe that meets a plane at a smaller sine than this cannot say well where it does.
const float GRAZING = 0.25;

vec3 probe_tolerance(Probe probe, mat3 triangle) {
    return 2.0 * TOUCH * (abs(probe.origin) + magnitude_of(box_of(triangle)) + probe.radius);
}

// Whether a vector is no longer than `radius`, give or take the tolerance.
bool is_within(vec3 gap, float radius, vec3 tolerance) {
    float size = length(gap);
    return size <= radius || all(lessThanEqual(abs(gap) * (1.0 - radius / size), tolerance));
}

// How far a point travels until it is within `radius` of the origin, or HUGE. Going through the
// closest approach keeps this accurate for a radius far smaller than the distance.
float travel_to_ball(vec3 start, vec3 velocity, float radius, vec3 tolerance) {
    float speed_squared = max(dot(velocity, velocity), 1.0 / HUGE);
    float closest = -dot(start, velocity) / speed_squared;
    vec3 miss = start + closest * velocity;
    float travel = closest - sqrt(max(radius * radius - dot(miss, miss), 0.0) / speed_squared);
    return is_within(miss, radius, tolerance) && travel >= 0.0 ? travel : HUGE;
}

// The same for the side of an edge and the corner at its start.
float travel_to_edge(Probe probe, vec3 from, vec3 to, vec3 tolerance) {
    vec3 edge = unit(to - from), start = probe.origin - from;
    vec3 across = cross(edge, cross(probe.direction, edge));
    float travel = travel_to_ball(start - dot(start, edge) * edge, across, probe.radius, tolerance);
    float along = dot(start + min(travel, 2.0 * probe.reach) * probe.direction, edge);
    bool meets_side = edge != vec3(0.0) && along >= 0.0 && along <= distance(from, to);
    return min(meets_side ? travel : HUGE, travel_to_ball(start, probe.direction, probe.radius, tolerance));
}

// `normal` is on the probe's side. A needle's plane is mere rounding, so what counts is that the point
// in that plane lies on the triangle.
float travel_to_face(Probe probe, mat3 triangle, vec3 normal, vec3 tolerance) {
    float height = dot(normal, probe.origin - triangle[0]) - probe.radius, approach = -dot(normal, probe.direction);
    if (height < 0.0 || approach <= 0.0 || height > 2.0 * approach * probe.reach) return HUGE;
    float travel = height / approach;
    vec3 point = probe.origin + travel * probe.direction - probe.radius * normal;
    return is_within(nearest_on(triangle, unit_normal(triangle), point).point - point, 0.0, tolerance) ? travel : HUGE;
}

vec3 normal_towards(mat3 triangle, vec3 point) {
    vec3 normal = unit_normal(triangle);
    return dot(normal, point - triangle[0]) < 0.0 ? -normal : normal;
}

// HUGE if it never touches. `gap` is the distance at its start.
float travel_to_triangle(Probe probe, mat3 triangle, out float gap) {
    vec3 tolerance = probe_tolerance(probe, triangle), normal = normal_towards(triangle, probe.origin);
    ClosestPoint at_start = nearest_on(triangle, unit_normal(triangle), probe.origin);
    gap = at_start.gap;
    if (is_within(at_start.point - probe.origin, probe.radius, tolerance)) return 0.0;

    float travel = travel_to_face(probe, triangle, normal, tolerance);
    // The face's own tolerance keeps a ray from slipping between two triangles, unless it grazes them.
    bool leans_on_edges = travel == HUGE && (probe.radius > 0.0 || abs(dot(normal, probe.direction)) < GRAZING);
    for (int n = 0; n < 3; n++) {
        float to_edge = travel_to_edge(probe, triangle[n], triangle[(n + 1) % 3], leans_on_edges ? tolerance : vec3(0.0));
        if (leans_on_edges || probe.radius > largest(tolerance)) travel = min(travel, to_edge);
    }
    if (travel <= probe.reach) return travel;
    vec3 end = probe.origin + probe.reach * probe.direction;
    return is_within(nearest_on(triangle, unit_normal(triangle), end).point - end, probe.radius, tolerance) ? probe.reach : HUGE;
}

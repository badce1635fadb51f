#version 450
// Casts a probe at one cluster's triangles: a ray or a sphere in closed form, and a capsule by conservative advancement.
// It appends a touch that may be the probe's first of all.

#include "query/cast/probe.glsl"
#include "bvh/slabs.glsl"
#include "query/sweep/time_of_impact.glsl"
#include "query/cast/sphere_cast.glsl"

// Along the probe's path, and across it three ways.
Slabs slabs_around(Probe probe, float slack) {
    vec3 along = probe.direction;
    vec3 right = unit(longer(cross(along, vec3(1.0, 0.0, 0.0)), cross(along, vec3(0.0, 1.0, 0.0)))), up = cross(along, right);
    mat4x3 axes = mat4x3(along, right, 0.5 * right + 0.866 * up, 0.5 * right - 0.866 * up);
    vec4 start = probe.origin * axes;
    return Slabs(axes, start - (probe.radius + slack), start + (probe.radius + slack) + vec4(probe.reach, 0.0, 0.0, 0.0));
}

// HUGE if it never touches. `gap` is the distance of its centre at the start.
float capsule_travel(Probe probe, vec3 half_axis, mat3 triangle, out float gap) {
    gap = nearest_on(triangle, unit_normal(triangle), probe.origin).gap;
    vec3 way = probe.reach * probe.direction, tolerance = probe_tolerance(probe, triangle) + 2.0 * TOUCH * (abs(half_axis) + abs(way));
    MovingTriangle axis = MovingTriangle(axis_at(probe.origin, half_axis), mat3(way, way, way));
    float time = time_of_impact(axis, MovingTriangle(triangle, mat3(0.0)), probe.radius, 0.0, tolerance);
    return time <= 1.0 ? time * probe.reach : HUGE;
}

void main() {
    ProbeNode item;
    if (!take_item(item)) return;
    Probe probe = load_probe(arguments.probes_row, item.probe);
    Actor actor = load_actor(item.actor);
    Cluster cluster = load_cluster(actor, item.node);
    if (!is_skinned_for(item.task, cluster)) return;
    float slack = 2.0 * BOUNDS_SLACK * (largest(abs(probe.origin)) + largest(magnitude_of(load_box(actor, item.node))) + probe.radius);

    // Among triangles that it touches from the start, the nearest wins.
    float least_travel = HUGE, least_gap = HUGE;
    uint first = NONE;
    vec3 half_axis = half_axis_of(item.probe);
    for (uint left = cluster.surface_triangles & triangles_within(cluster, widened(slabs_around(probe, slack), abs(half_axis))); left != 0u;) {
        uint triangle = pop_bit(left);
        mat3 corners = load_triangle(cluster, triangle);
        float gap, travel = VARIANT == OF_CAPSULES ? capsule_travel(probe, half_axis, corners, gap) : travel_to_triangle(probe, corners, gap);
        if (travel < least_travel || (travel == least_travel && travel < HUGE && gap < least_gap)) {
            least_travel = travel;
            least_gap = gap;
            first = triangle;
        }
    }
    if (first == NONE) return;
    // Travels are not negative, so their bits sort as they do.
    uint key = ~floatBitsToUint(abs(least_travel));
    Run run = reserve_for(item.task, atomicMax(state[arguments.firsts_word + item.probe], key) <= key ? 1u : 0u);
    put(run, ProbeTouch(item.task, key, item.actor, item.node * CLUSTER_TRIANGLES + first));
}

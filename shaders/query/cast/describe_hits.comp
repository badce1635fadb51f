#version 450
// Gives the CPU a `Hit` for each probe's first touch. Where clusters tie, the CPU chooses.

#include "query/cast/probe.glsl"
#include "common/triangle.glsl"
#include "query/sweep/time_of_impact.glsl"
#include "query/bone.glsl"
#include "query/cast/sphere_cast.glsl"

void main() {
    ProbeTouch item;
    if (!take_item(item)) return;
    uint index = item.task - arguments.first_task;
    Run run = reserve_for(item.task, state[arguments.firsts_word + index] == item.key ? 1u : 0u);
    if (!has_room(run)) return;

    Probe probe = load_probe(arguments.probes_row, index);
    Actor actor = load_actor(item.actor);
    mat3 triangle = load_triangle(load_cluster(actor, item.triangle / CLUSTER_TRIANGLES), item.triangle % CLUSTER_TRIANGLES);
    float travel = uintBitsToFloat(~item.key), gap = nearest_on(triangle, unit_normal(triangle), probe.origin).gap;
    vec3 centre = probe.origin + travel * probe.direction;
    // The sphere of a capsule that touches.
    if (VARIANT == OF_CAPSULES) centre = touching_points(axis_at(centre, half_axis_of(index)), triangle, probe_tolerance(probe, triangle)).on_a;
    ClosestPoint touch = nearest_on(triangle, unit_normal(triangle), centre);

    vec3 away = centre - touch.point;
    bool is_clear = !is_within(away, 0.0, 100.0 * probe_tolerance(probe, triangle)) && probe.radius > 0.0;
    vec3 normal = is_clear ? unit(away) : normal_towards(triangle, VARIANT == OF_CAPSULES && travel > 0.0 ? centre - travel * probe.direction : probe.origin);
    if (normal == vec3(0.0)) normal = -probe.direction;

    Spot spot = spot_on(actor, item.triangle, touch.barycentric, touch.point, NONE);
    Hit hit = Hit(index, item.triangle, travel, gap, touch.point, spot.joint, normal, spot.barycentric.x, spot.in_bind, spot.barycentric.y);
    store_hit(target.first_row + run.next * HIT_ROWS, hit);
}

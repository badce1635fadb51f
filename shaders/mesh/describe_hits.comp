#version 450
// Gives the CPU a `Hit` for each probe's first touch. Where clusters tie, the CPU chooses.
// Items are (subject, the touch's rank, actor, triangle).

#include "mesh/probe.glsl"
#include "common/triangle.glsl"
#include "mesh/advance.glsl"
#include "mesh/bone.glsl"
#include "mesh/touch.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    uint index = item.x - arguments.first_subject;
    Run run = reserve_for(item.x, state[arguments.firsts_word + index] == item.y ? 1u : 0u);
    if (!has_room(run)) return;

    Probe probe = load_probe(arguments.probes_row, index);
    Actor actor = load_actor(item.z);
    mat3 triangle = load_triangle(load_cluster(actor, item.w / CLUSTER_TRIANGLES), item.w % CLUSTER_TRIANGLES);
    float travel = uintBitsToFloat(~item.y), gap = nearest_on(triangle, unit_normal(triangle), probe.origin).gap;
    vec3 centre = probe.origin + travel * probe.direction;
    // The sphere of a capsule that touches.
    if (VARIANT == OF_CAPSULES) centre = meeting_points(axis_at(centre, half_axis_of(index)), triangle, probe_tolerance(probe, triangle)).on_a;
    Nearest touch = nearest_on(triangle, unit_normal(triangle), centre);

    vec3 away = centre - touch.point;
    bool is_clear = !is_within(away, 0.0, 100.0 * probe_tolerance(probe, triangle)) && probe.radius > 0.0;
    vec3 normal = is_clear ? unit(away) : normal_towards(triangle, VARIANT == OF_CAPSULES && travel > 0.0 ? centre - travel * probe.direction : probe.origin);
    if (normal == vec3(0.0)) normal = -probe.direction;

    Spot spot = spot_on(actor, item.w, touch.shares, touch.point, NONE);
    Hit hit = Hit(index, item.w, travel, gap, touch.point, spot.joint, normal, spot.shares.x, spot.in_bind, spot.shares.y);
    store_hit(target.first_row + run.next * HIT_ROWS, hit);
}

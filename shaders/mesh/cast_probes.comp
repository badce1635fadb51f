#version 450
// Finds a probe's first touch of one cluster. It appends (subject, its rank, actor, triangle) for a
// touch that may be the probe's first of all.

#include "mesh/probe.glsl"
#include "cull/sieve.glsl"
#include "mesh/touch.glsl"

// Along the probe's path, and across it three ways.
Slabs slabs_around(Probe probe, float slack) {
    vec3 along = probe.direction;
    vec3 right = unit(longer(cross(along, vec3(1.0, 0.0, 0.0)), cross(along, vec3(0.0, 1.0, 0.0)))), up = cross(along, right);
    mat4x3 axes = mat4x3(along, right, 0.5 * right + 0.866 * up, 0.5 * right - 0.866 * up);
    vec4 start = probe.origin * axes;
    return Slabs(axes, start - (probe.radius + slack), start + (probe.radius + slack) + vec4(probe.reach, 0.0, 0.0, 0.0));
}

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Probe probe = load_probe(arguments.probes_row, item.y);
    Actor actor = load_actor(item.z);
    Cluster cluster = load_cluster(actor, item.w);
    if (!is_skinned_for(item.x, cluster)) return;
    float slack = 2.0 * BOUNDS_SLACK * (largest(abs(probe.origin)) + largest(magnitude_of(load_box(actor, item.w))) + probe.radius);

    // Among triangles that it touches from the start, the nearest wins.
    float least_travel = HUGE, least_gap = HUGE;
    uint first = NONE;
    for (uint left = cluster.surface_triangles & triangles_within(cluster, slabs_around(probe, slack)); left != 0u;) {
        uint triangle = pop_bit(left);
        float gap, travel = travel_to_triangle(probe, load_triangle(cluster, triangle), gap);
        if (travel < least_travel || (travel == least_travel && travel < HUGE && gap < least_gap)) {
            least_travel = travel;
            least_gap = gap;
            first = triangle;
        }
    }
    if (first == NONE) return;
    // Travels are not negative, so their bits sort as they do.
    uint rank = ~floatBitsToUint(abs(least_travel));
    Run run = reserve_for(item.x, atomicMax(state[arguments.firsts_word + item.y], rank) <= rank ? 1u : 0u);
    put(run, uvec4(item.x, rank, item.z, item.w * CLUSTER_TRIANGLES + first));
}

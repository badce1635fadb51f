// The inside test in one invocation, for an actor that is skinned whole. `query/contain/winding_number.glsl` has the method.

#ifndef INSIDE_GLSL
#define INSIDE_GLSL

#include "bvh/rims.glsl"
#include "bvh/skinning.glsl"
#include "bvh/walk.glsl"

float sum_on_ray(Actor actor, vec3 point, uint groups, inout bool is_whole) {
    float winding = 0.0;
    Walk walk = start_walk(actor);
    for (uint clusters = 0u; goes_on(walk) && clusters < MOST_CLUSTERS; clusters++) {
        Cluster cluster;
        if (take_cluster(walk, actor, NodeFilter(ray_from(point), 0.0, groups), cluster, is_whole)) winding += winding_on_ray(cluster, point, groups);
    }
    is_whole = is_whole && !goes_on(walk);
    return winding;
}

struct Winding {
    float number;
    // The most that the number can change within some radius, unless a wall is crossed.
    float drift;
};

// From this many of its radii on, a rim is far.
const float FAR_RIM = 2.5;

// What the open edges of some groups add to the winding number. `to_ray` takes the actor to the point's coordinates.
//
// A far rim that the ray misses counts as a dipole, as in Barill et al., "Fast Winding Numbers for Soups and Clouds", 2018.
// The number's gradient is the field of a current along the rims, so the Biot-Savart law bounds its drift.
Winding sum_rims(Actor actor, mat3x4 to_ray, vec3 point, float radius, uint groups, inout bool is_whole) {
    Winding winding = Winding(0.0, 0.0);
    uvec2 rims = uvec2(0u);
    for (uint steps = 0u; (groups != 0u || rims.x < rims.y) && is_whole; rims.x++) {
        if (rims.x == rims.y) rims = rims_of(actor, pop_bit(groups));
        Rim rim = load_rim(actor, rims.x);
        vec3 way = vec4(rim.centre, 1.0) * to_ray - point;
        float gap = length(way), clearance = gap - rim.radius - radius;
        bool is_near = gap < FAR_RIM * rim.radius || clearance < rim.radius;
        bool is_exact = rim.radius != 0.0 && (is_near || (length(way.xy) < 1.01 * rim.radius && way.z > 0.0));
        if (!is_exact && rim.radius != 0.0) winding.number += dot(vec4(rim.area, 0.0) * to_ray / gap / gap, way / gap) / (4.0 * PI);
        if (!is_near) winding.drift += 0.5 * (rim.radius / clearance) * (rim.radius / clearance) * min(radius / clearance, 1.0);

        uvec2 rows = is_exact ? edge_rows_of(actor, rims.x) : uvec2(0u);
        steps += 1u + rows.y - rows.x;
        is_whole = steps <= MOST_OPEN_EDGES;
        for (uint row = rows.x; row < rows.y && is_whole; row++) {
            mat2x3 ends;
            if (!load_ends(actor, row, ends, is_whole)) continue;
            ends = mat2x3(apply(to_ray, ends[0]), apply(to_ray, ends[1]));
            winding.number += winding_of(ends, point);
            float to_edge = distance(point, mix(ends[0], ends[1], fraction_along(ends[0], ends[1], point))) - radius;
            if (is_near) winding.drift += to_edge > 0.0 ? radius / to_edge * min(distance(ends[0], ends[1]) / to_edge, 2.0) / (4.0 * PI) : 1.0;
        }
    }
    return winding;
}

Winding winding_at(Actor actor, vec3 point, float radius, uint groups, inout bool is_whole) {
    Winding winding = sum_rims(actor, mat3x4(1.0), point, radius, groups & load_node(actor, actor.root).open_groups, is_whole);
    if (groups != 0u) winding.number += sum_on_ray(actor, point, groups, is_whole);
    return winding;
}

bool is_inside(Actor actor, vec3 point, uint groups, inout bool is_whole) {
    return says_inside(fixed_winding(winding_at(actor, point, 0.0, groups, is_whole).number));
}

#endif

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

// The radii from which on a rim counts as far: at first, and if that leaves the verdict open.
const float FAIRLY_FAR = 1.05, FAR = 2.5;

// The most that a rim can add to a winding number from outside its ball: the ball's own solid angle.
float most_from(Rim rim, float gap) { return 0.5 - 0.5 * sqrt(max(1.0 - (rim.radius / gap) * (rim.radius / gap), 0.0)); }

// One rim's term, edge by edge. The number's gradient is the field of a current along the rim, so the Biot-Savart law bounds its drift.
Winding sum_edges(Actor actor, uvec2 rows, mat3x4 to_ray, vec3 point, float radius, inout bool is_whole) {
    Winding winding = Winding(0.0, 0.0);
    for (uint row = rows.x; row < rows.y && is_whole; row++) {
        mat2x3 ends;
        if (!load_ends(actor, row, ends, is_whole)) continue;
        ends = mat2x3(apply(to_ray, ends[0]), apply(to_ray, ends[1]));
        winding.number += winding_of(ends, point);
        if (radius == 0.0) continue;
        float gap = distance(point, mix(ends[0], ends[1], fraction_along(ends[0], ends[1], point))) - radius;
        winding.drift += gap > 0.0 ? radius / gap * min(distance(ends[0], ends[1]) / gap, 2.0) / (4.0 * PI) : 1.0;
    }
    return winding;
}

// What the open edges of some groups add to the winding number. `to_ray` takes the actor to the point's coordinates.
//
// A far rim that the ray misses counts as a dipole, as in Barill et al., "Fast Winding Numbers for Soups and Clouds", 2018.
// Only the side of one half matters, so a rough sum mostly does.
Winding sum_rims(Actor actor, mat3x4 to_ray, vec3 point, float radius, uint groups, inout bool is_whole) {
    Winding winding = Winding(0.0, 0.0);
    uint steps = 0u;
    for (float far = groups != 0u ? FAIRLY_FAR : 0.0; far != 0.0;) {
        winding = Winding(0.0, 0.0);
        float error = 0.0;
        uvec2 rims = uvec2(0u);
        for (uint left = groups; (left != 0u || rims.x < rims.y) && is_whole; rims.x++) {
            if (rims.x == rims.y) rims = rims_of(actor, pop_bit(left));
            Rim rim = load_rim(actor, rims.x);
            vec3 way = vec4(rim.centre, 1.0) * to_ray - point;
            float gap = length(way);
            bool is_near = gap < max(far * rim.radius, FAIRLY_FAR * rim.radius + radius);
            bool is_exact = is_near || (length(way.xy) < FAIRLY_FAR * rim.radius && way.z > 0.0);
            uvec2 rows = is_exact && rim.radius != 0.0 ? edge_rows_of(actor, rims.x) : uvec2(0u);
            steps += 1u + rows.y - rows.x;
            is_whole = steps <= MOST_OPEN_EDGES;
            Winding own = sum_edges(actor, rows, to_ray, point, radius, is_whole);
            if (rim.radius == 0.0) continue;
            winding.number += is_exact ? own.number : dot(vec4(rim.area, 0.0) * to_ray / gap / gap, way / gap) / (4.0 * PI);
            winding.drift += is_near ? own.drift : most_from(rim, gap - radius) * min(4.0 * radius / (gap - radius - rim.radius), 2.0);
            error += is_exact || gap > FAR * rim.radius ? 0.0 : most_from(rim, gap);
        }
        far = far == FAIRLY_FAR && error > abs(fract(winding.number) - 0.5) ? FAR : 0.0;
        winding.drift += error;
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

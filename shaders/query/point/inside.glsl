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

// The radii from which on a rim counts as far: at first, and if that leaves the verdict open.
const float FAIRLY_FAR = 1.05, FAR = 2.5;

// The most that a rim can add to a winding number from outside its ball: the ball's own solid angle.
float most_from(Rim rim, float gap) { return 0.5 - 0.5 * sqrt(max(1.0 - (rim.radius / gap) * (rim.radius / gap), 0.0)); }

// Whether the ray may pass through a rim whose ball does not hold its start. `way` leads from there to the centre.
bool may_pass_through(Rim rim, vec3 way, vec3 normal) {
    float squared_half_chord = FAIRLY_FAR * FAIRLY_FAR * rim.radius * rim.radius - dot(way.xy, way.xy);
    // Within the ball it must come as near to the rim's plane as the rim does.
    float off_plane = abs(dot(way.xy, normal.xy)) - abs(normal.z) * sqrt(max(squared_half_chord, 0.0));
    return way.z > 0.0 && squared_half_chord > 0.0 && off_plane <= rim.warp + (FAIRLY_FAR - 1.0) * rim.radius;
}

// What the open edges of some groups add to the winding number. `to_ray` takes the actor to the point's coordinates.
//
// A far rim that the ray misses counts as a dipole, as in Barill et al., "Fast Winding Numbers for Soups and Clouds", 2018.
// Only the side of one half matters, so a rough sum mostly does. It also stands where a finer one would take too long.
float sum_rims(Actor actor, mat3x4 to_ray, vec3 point, uint groups, inout bool is_whole) {
    float winding = 0.0;
    uint steps = 0u;
    for (float far = groups != 0u ? FAIRLY_FAR : 0.0; far != 0.0;) {
        float error = 0.0, rough = winding;
        winding = 0.0;
        uvec2 rims = uvec2(0u);
        for (uint left = groups; (left != 0u || rims.x < rims.y) && is_whole; rims.x++) {
            if (rims.x == rims.y) rims = rims_of(actor, pop_bit(left));
            Rim rim = load_rim(actor, rims.x);
            vec3 way = vec4(rim.centre, 1.0) * to_ray - point;
            float gap = length(way);
            vec3 area = vec4(rim.area, 0.0) * to_ray;
            bool is_exact = gap < far * rim.radius || may_pass_through(rim, way, unit(area));
            if (!is_exact && rim.radius != 0.0) {
                winding += dot(area / gap / gap, way / gap) / (4.0 * PI);
                error += gap > FAR * rim.radius ? 0.0 : most_from(rim, gap);
            }
            uvec2 rows = is_exact ? edge_rows_of(actor, rims.x) : uvec2(0u);
            steps += 1u + rows.y - rows.x;
            is_whole = steps <= MOST_OPEN_EDGES;
            for (uint row = rows.x; row < rows.y && is_whole; row++) {
                mat2x3 ends;
                if (load_ends(actor, row, ends, is_whole)) winding += winding_of(mat2x3(apply(to_ray, ends[0]), apply(to_ray, ends[1])), point);
            }
        }
        if (far == FAR && steps > MOST_OPEN_EDGES) {
            is_whole = true;
            return rough;
        }
        far = is_whole && far == FAIRLY_FAR && error > abs(fract(winding) - 0.5) ? FAR : 0.0;
    }
    return winding;
}

bool is_inside(Actor actor, vec3 point, uint groups, inout bool is_whole) {
    if (groups == 0u) return false;
    float winding = sum_rims(actor, mat3x4(1.0), point, groups & load_node(actor, actor.root).open_groups, is_whole);
    return says_inside(fixed_winding(winding + sum_on_ray(actor, point, groups, is_whole)));
}

#endif

// On which side of an actor's faces a point lies. It stands in for the inside test where there is no inside.

#ifndef SIDE_GLSL
#define SIDE_GLSL

#include "query/point/nearest.glsl"
#include "query/triangle_pair.glsl"

// The normal on a triangle's front.
vec3 front_of(Actor actor, mat3 triangle) { return (actor.flags & ACTOR_MIRRORED) != 0u ? -unit_normal(triangle) : unit_normal(triangle); }

// A surface's faces are taken as they are, and a part's the way that its walls face.
vec3 front_of(Actor actor, Cluster cluster, uint place) {
    vec3 front = front_of(actor, load_triangle(cluster, place));
    return is_part(actor) && (triangle_word(cluster, place) & IS_REVERSED) != 0u ? -front : front;
}

vec3 front_of(Actor actor, uint triangle) {
    return front_of(actor, load_cluster(actor, triangle / CLUSTER_TRIANGLES), triangle % CLUSTER_TRIANGLES);
}

// The sine of an angle that counts as none.
const float PARALLEL = 0.01;

// Where a point lies from the faces that meet at its nearest point.
struct Side {
    bool is_behind;
    // How far it has gone past the surface's rim, where it is behind no face.
    float past_rim;
};

bool is_squarely_behind(Side side) { return side.is_behind && side.past_rim == 0.0; }

// At an edge or a corner the nearest face may show either side, so the one that the point faces most squarely decides.
// Of two that are back to back, the front does. Faces need not share vertices, as a level's seldom do.
// `facing` is 1, or -1 to take the faces the other way round.
Side side_of(Actor actor, vec3 point, uint nearest, float facing, inout bool is_whole) {
    mat3 first = load_triangle(actor, nearest);
    vec3 first_normal = facing * front_of(actor, nearest), foot = nearest_on(first, unit_normal(first), point).point, way = point - foot;
    float slack = 4.0 * BOUNDS_SLACK * largest(magnitude_of(including(box_of(first), point)));
    NodeFilter sought = NodeFilter(widened(Box(foot, foot), vec3(slack)), 0.0, 0u);
    // The greatest heights over a front and over a back, and the cosine of the widest fold between the faces.
    vec2 heights = vec2(0.0);
    float fold = 1.0;
    // The line of the first fold, and whether every face meets in it.
    vec3 crease = vec3(0.0);
    bool is_one_crease = true;
    Walk walk = start_walk(actor);
    for (uint clusters = 0u; goes_on(walk) && clusters < MOST_CLUSTERS; clusters++) {
        Cluster cluster;
        bool is_there = take_cluster(walk, actor, sought, cluster, is_whole);
        for (uint left = is_there ? cluster.surface_triangles & triangles_within(cluster, slabs_of(sought.box)) : 0u; left != 0u;) {
            uint place = pop_bit(left);
            mat3 triangle = load_triangle(cluster, place);
            vec3 normal = squared_gap(triangle, foot) <= slack * slack ? facing * front_of(actor, cluster, place) : vec3(0.0);
            heights = max(heights, dot(way, normal) * vec2(1.0, -1.0));
            fold = min(fold, normal == vec3(0.0) ? 1.0 : dot(normal, first_normal));
            vec3 line = cross(first_normal, normal);
            crease = crease == vec3(0.0) && length(line) > PARALLEL ? unit(line) : crease;
            is_one_crease = is_one_crease && abs(dot(normal, crease)) < 2.0 * PARALLEL;
        }
    }
    is_whole = is_whole && !goes_on(walk);

    // Behind a fold, a point lies between the faces' normals. Any further aside, or along the crease, is past the rim.
    float gap = length(way), aside = sqrt(max(gap * gap - heights.y * heights.y, 0.0));
    float spread = fold > 0.0 ? sqrt(max(1.0 - fold * fold, 0.0)) : 1.0;
    float beyond = max(aside - gap * spread, is_one_crease ? abs(dot(way, crease)) : 0.0);
    return Side(heights.y > heights.x + slack, max(beyond - gap * PARALLEL - slack, 0.0));
}

#endif

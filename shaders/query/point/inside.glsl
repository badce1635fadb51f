// The inside test in one invocation, for an actor that is skinned whole. `query/contain/winding_number.glsl` has the method.

#ifndef INSIDE_GLSL
#define INSIDE_GLSL

#include "bvh/walk.glsl"
#include "query/contain/winding_number.glsl"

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

// The open edges of some groups. They lie all over the BVH, so going through them by group is far quicker than a walk.
struct OpenEdges {
    uint groups;
    // The next and the end row of the present group.
    uvec2 rows;
    uint taken;
};

OpenEdges open_edges_of(Actor actor, uint groups) { return OpenEdges(groups & load_node(actor, actor.root).open_groups, uvec2(0u), 0u); }

bool is_finished(OpenEdges edges) { return edges.groups == 0u && edges.rows.x == edges.rows.y; }
bool goes_on(OpenEdges edges) { return !is_finished(edges) && edges.taken < MOST_OPEN_EDGES; }

// Gives the next edge's ends, and says whether it is there.
bool take_edge(inout OpenEdges edges, Actor actor, out mat2x3 ends, inout bool is_whole) {
    if (edges.rows.x == edges.rows.y) edges.rows = geometry_row(load_node(actor, actor.root).open_edges_row + pop_bit(edges.groups)).xy;
    OpenEdge edge = load_open_edge(edges.rows.x++);
    edges.taken++;
    Cluster cluster = load_cluster(actor, edge.node);
    bool is_there = !is_empty(load_box(actor, edge.node));
    is_whole = is_whole && (!is_there || cluster.first_vertex != NONE);
    ends = is_there && is_whole ? ends_of(edge, cluster) : mat2x3(0.0);
    return is_there && is_whole;
}

struct Winding {
    float number;
    // The most that the number can change within some radius, unless a wall is crossed.
    float drift;
};

// The number's gradient is the field of a current along the open edges, so the Biot-Savart law bounds its drift.
Winding winding_at(Actor actor, vec3 point, float radius, uint groups, inout bool is_whole) {
    Winding winding = Winding(groups == 0u ? 0.0 : sum_on_ray(actor, point, groups, is_whole), 0.0);
    OpenEdges edges = open_edges_of(actor, groups);
    while (goes_on(edges)) {
        mat2x3 ends;
        if (!take_edge(edges, actor, ends, is_whole)) continue;
        winding.number += winding_of(ends, point);
        float gap = distance(point, mix(ends[0], ends[1], fraction_along(ends[0], ends[1], point))) - radius;
        winding.drift += gap > 0.0 ? radius / gap * min(distance(ends[0], ends[1]) / gap, 2.0) / (4.0 * PI) : 1.0;
    }
    is_whole = is_whole && is_finished(edges);
    return winding;
}

bool is_inside(Actor actor, vec3 point, uint groups, inout bool is_whole) {
    return says_inside(fixed_winding(winding_at(actor, point, 0.0, groups, is_whole).number));
}

#endif

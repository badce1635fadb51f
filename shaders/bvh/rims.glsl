// The rims of an actor that is skinned whole: the closed loops of its open edges. Each has a record after the actor's boxes.

#ifndef RIMS_GLSL
#define RIMS_GLSL

#include "query/contain/winding_number.glsl"

struct Rim {
    // A ball around it. The radius is 0 if nothing of it is there, and HUGE if it has no ball.
    vec3 centre;
    float radius;
    // The area of the opening, along its normal.
    vec3 area;
    // How far it leaves the plane through the centre that has that normal.
    float warp;
};

uint rim_row(Actor actor, uint rim) { return 2u * (actor.first_box + actor.root + 1u + rim); }

Rim load_rim(Actor actor, uint rim) {
    vec4 ball = uintBitsToFloat(box_row(rim_row(actor, rim))), plane = uintBitsToFloat(box_row(rim_row(actor, rim) + 1u));
    return Rim(ball.xyz, ball.w, plane.xyz, plane.w);
}

void store_rim(Actor actor, uint index, Rim rim) {
    boxes[rim_row(actor, index)] = floatBitsToUint(vec4(rim.centre, rim.radius));
    boxes[rim_row(actor, index) + 1u] = floatBitsToUint(vec4(rim.area, rim.warp));
}

// The first and the end of a group's rims, and of the rows of a rim's edges.
uvec2 rims_of(Actor actor, uint group) { return geometry_row(load_node(actor, actor.root).open_edges_row + group).xy; }
uvec2 edge_rows_of(Actor actor, uint rim) { return geometry_row(load_node(actor, actor.root).open_edges_row + WALL_GROUPS + rim).xy; }

// Gives an open edge's ends, and says whether it is there. `is_whole` is cleared if it is not skinned.
bool load_ends(Actor actor, uint row, out mat2x3 ends, inout bool is_whole) {
    OpenEdge edge = load_open_edge(row);
    Cluster from = load_cluster(actor, edge.from_node), to = load_cluster(actor, edge.to_node);
    bool is_there = max(load_box(actor, edge.from_node).low.x, load_box(actor, edge.to_node).low.x) < HUGE;
    is_whole = is_whole && (!is_there || max(from.first_vertex, to.first_vertex) != NONE);
    ends = is_there && is_whole ? ends_of(edge, from, to) : mat2x3(0.0);
    return is_there && is_whole;
}

#endif

#version 450
// Self-collision culling by the rest pose: keeps the pairs of nodes in which a crossing may be more than a crease at a joint.

struct Creases {
    // A word for each pair: the row of its model's RestClusters, or NONE if all its crossings count.
    uint tables_row;
};
#define ARGUMENTS Creases

#include "resources/kernel.glsl"

// A little under one, so that rounding excuses nothing that the CPU would not.
const float REACH = 0.999;

bool can_only_crease(RestCluster a, RestCluster b) {
    // Triangles that move as one, or nearly, cross only if they lie near at rest.
    bool lie_near = distance(a.centre, b.centre) + a.radius + b.radius < REACH
        || (a.rigid_joint != NONE && a.rigid_joint == b.rigid_joint);
    return lie_near && (a.parts & b.non_neighbours) == uvec2(0u);
}

void main() {
    ClusterPair item;
    if (!take_item(item)) return;
    uint table = frame_word(arguments.tables_row, item.pair);
    if (table == NONE || !can_only_crease(load_rest_cluster(table, item.a), load_rest_cluster(table, item.b))) {
        append(item);
    }
}

#version 450
// Keeps the cluster pairs in which a crossing may be more than a fold of skin at a joint.
// Items are (pair, a's cluster, b's, ...).

struct Creases {
    // A word for each pair: the row of its model's neighbourhoods, or NONE if all its crossings count.
    uint tables_row;
};
#define ARGUMENTS Creases

#include "resources/kernel.glsl"

// A little under one, so that rounding excuses nothing that the CPU would not.
const float REACH = 0.999;

bool can_only_crease(RestCluster a, RestCluster b) {
    // Triangles that move as one cross only if they do at rest.
    bool lie_near = distance(a.centre, b.centre) + a.radius + b.radius < REACH
        || (a.rigid_joint != NONE && a.rigid_joint == b.rigid_joint);
    return lie_near && (a.parts & b.strangers) == uvec2(0u);
}

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    uint table = frame_row(arguments.tables_row + item.x / 4u)[item.x % 4u];
    if (table == NONE || !can_only_crease(load_neighbourhood(table, item.y), load_neighbourhood(table, item.z))) {
        append(item);
    }
}

#version 450
// Takes each point of a small batch straight to the leaf parents that add to its winding number.

#include "query/contain/points.glsl"

void main() {
    PointNode item;
    if (!take_item(item)) return;
    uvec4 point = frame_row(arguments.points_row + item.point);
    Actor actor = load_actor(item.actor);
    Node root = load_node(actor, item.node);
    for (uint n = 0u; n < root.leaf_parent_count; n++) {
        item.node = load_leaf_parent(root.leaf_parents_row + n).node;
        if (adds_to_winding(actor, item.node, xyz(point), point.w)) append(item);
    }
}

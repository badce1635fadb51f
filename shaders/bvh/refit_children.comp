#version 450
// Top-down BVH refit: gives boxes to a node's children from their joints. A frame starts with the parents of the joint
// subtrees, and goes on lazily with the nodes that a descent reaches.

#define SHARES_ITEMS
#include "bvh/joint_bounds.glsl"

void main() {
    ActorNode item;
    if (!take_item(item)) return;
    Actor actor = load_actor(item.actor);
    Node node = load_node(actor, item.node);

    Box around = EMPTY_BOX;
    for (uint n = is_spare ? BVH_WIDTH : sharer(); n < node.child_count; n += SHARERS) {
        Node child = load_node(actor, node.first_child + n);
        MeshState mesh = load_mesh(actor, child.mesh);
        Box box = mesh.is_absent == 0u ? bound_by_joints(actor, child, mesh.morph_reach) : EMPTY_BOX;
        around = box_union(around, store_box(actor, node.first_child + n, box, NONE));
    }
    // A top-level node has no joints to be bounded from.
    around = union_of_sharers(around);
    if (node.joint_box_count == 0u && is_lead_sharer()) store_box(actor, item.node, around, NONE);
}

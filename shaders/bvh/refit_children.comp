#version 450
// Lazy, top-down BVH refit: gives boxes to the children of the nodes that a descent has reached.

#include "bvh/joint_bounds.glsl"

void main() {
    ActorNode item;
    if (!take_item(item)) return;
    Actor actor = load_actor(item.actor);
    Node node = load_node(actor, item.node);
    MeshState mesh = load_mesh(actor, node.mesh);

    for (uint child = node.first_child; child < node.first_child + node.child_count; child++) {
        store_box(actor, child, mesh.is_absent == 0u ? bound_by_joints(actor, load_node(actor, child), mesh.morph_reach) : EMPTY_BOX, NONE);
    }
}

#version 450
// Bottom-up BVH refit: bounds one level of the top-level nodes by the level below.

#include "resources/kernel.glsl"

void main() {
    ActorNode item;
    if (!take_item(item)) return;
    Actor actor = load_actor(item.actor);
    Node node = load_node(actor, item.node);

    Box box = EMPTY_BOX;
    for (uint child = 0u; child < node.child_count; child++) {
        box = box_union(box, load_box(actor, node.first_child + child));
    }
    store_box(actor, item.node, box, NONE);
}

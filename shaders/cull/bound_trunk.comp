#version 450
// Bounds one level of every tree by the level below. Items are (actor, node).

#include "resources/kernel.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Actor actor = load_actor(item.x);
    Node node = load_node(actor, item.y);

    Box box = EMPTY_BOX;
    for (uint child = 0u; child < node.child_count; child++) {
        box = box_union(box, load_box(actor, node.first_child + child));
    }
    store_box(actor, item.y, box, NONE);
}

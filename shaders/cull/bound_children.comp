#version 450
// Opens the nodes that were asked for, by bounding their children. Items are (actor, node).

#include "cull/bounds.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Actor actor = load_actor(item.x);
    Node node = load_node(actor, item.y);
    vec3 morph_reach = load_mesh(actor, node.mesh).morph_reach;

    for (uint child = node.first_child; child < node.first_child + node.child_count; child++) {
        store_box(actor, child, bound_by_joints(actor, load_node(actor, child), morph_reach), NONE);
    }
}

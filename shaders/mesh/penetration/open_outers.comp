#version 450
// Asks for the children of a marked actor's nodes to be opened. Items are (actor, node).

#include "mesh/penetration/outers.glsl"

void main() {
    uvec4 item;
    if (!take_item(item) || state[arguments.marks_word + item.x] == 0u) return;
    Actor actor = load_actor(item.x);
    Node node = load_node(actor, item.y);
    uint wanted = closed_among(actor, node, ~0u);
    if (arguments.opens_clusters != 0u) {
        wanted = 0u;
        for (uint n = 0u; n < node.child_count; n++) {
            uint child = node.first_child + n;
            wanted |= uint(load_node(actor, child).is_cluster != 0u && !is_empty(load_box(actor, child))) << n;
        }
    }
    request_opening(actor, node.first_child, wanted);
}

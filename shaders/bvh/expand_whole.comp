#version 450
// Asks for the children of a marked actor's nodes to be expanded.

#include "bvh/whole.glsl"

void main() {
    ActorNode item;
    if (!take_item(item) || !is_marked(item.actor)) return;
    Actor actor = load_actor(item.actor);
    Node node = load_node(actor, item.node);
    uint wanted = unexpanded_among(actor, node, ~0u);
    if (arguments.expands_clusters != 0u) {
        wanted = 0u;
        for (uint n = 0u; n < node.child_count; n++) {
            uint child = node.first_child + n;
            wanted |= uint(load_node(actor, child).is_cluster != 0u && !is_empty(load_box(actor, child))) << n;
        }
    }
    request_expansion(actor, node.first_child, wanted);
}

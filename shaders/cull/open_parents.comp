#version 450
// Asks for both parents of a pair to be opened. Items are (pair, a's node, b's, ...).

#include "resources/kernel.glsl"

void open(Actor actor, uint index) {
    Node node = load_node(actor, index);
    bool is_closed = node.is_cluster == 0u && node.bone != NONE && (actor.flags & ACTOR_BOUNDED_WHOLE) == 0u;
    request_opening(actor, index, uint(is_closed));
}

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.x);
    open(pair.a, item.y);
    open(pair.b, item.z);
}

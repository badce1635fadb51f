#version 450
// Bottom-up BVH refit of the actors that are skinned whole: bounds one level by the level below.

#include "bvh/whole.glsl"

void main() {
    ActorNode item;
    if (!take_item(item) || !is_marked(item.actor)) return;
    Actor actor = load_actor(item.actor);
    Node node = load_node(actor, item.node);
    bool skips = arguments.skips_levels != 0u;
    Box box = EMPTY_BOX;
    for (uint n = 0u; n < (skips ? node.leaf_parent_count : node.child_count); n++) {
        box = box_union(box, load_box(actor, skips ? load_leaf_parent(node.leaf_parents_row + n).node : node.first_child + n));
    }
    store_box(actor, item.node, box, NONE);
}

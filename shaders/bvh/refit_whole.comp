#version 450
// Bottom-up BVH refit of the actors that are skinned whole: bounds one level by the level below.

#include "bvh/whole.glsl"

void main() {
    ActorNode item;
    if (take_item(item) && is_marked(item.actor)) refit_from_children(load_actor(item.actor), item.node);
}

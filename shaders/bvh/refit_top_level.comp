#version 450
// Bottom-up BVH refit: bounds one level of the top-level nodes by the level below.

#include "resources/kernel.glsl"

void main() {
    ActorNode item;
    if (take_item(item)) refit_from_children(load_actor(item.actor), item.node);
}

#version 450
// Takes every point one level down its actor's tree: to the walls on its ray, and to every open edge
// of the groups around it.

#include "mesh/winding.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    uvec4 point = frame_row(arguments.points_row + item.y);
    Actor actor = load_actor(item.z);
    Node node = load_node(actor, item.w);

    uint kept = 0u;
    for (uint n = 0u; n < node.child_count; n++) {
        if (adds_to_winding(actor, node.first_child + n, xyz(point), point.w)) kept |= 1u << n;
    }
    descend_to(item, actor, node, kept, arguments.is_last_step);
}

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
        Box box = load_box(actor, node.first_child + n);
        Node child = load_node(actor, node.first_child + n);
        uint groups = overlap(ray_from(xyz(point)), box) ? child.wall_groups : child.open_groups;
        if (!is_empty(box) && (groups & point.w) != 0u) kept |= 1u << n;
    }
    request_opening(actor, node.first_child, arguments.is_last_step != 0u ? kept : closed_among(actor, node, kept));
    Run run = reserve_for(item.x, uint(bitCount(kept)));
    while (kept != 0u) put(run, uvec4(item.xyz, node.first_child + pop_bit(kept)));
}

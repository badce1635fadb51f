#version 450
// BVH descent for the winding number: takes each point one level down, to the walls on its ray and to every
// open edge of the groups around it.

#include "query/contain/points.glsl"

void main() {
    PointNode item;
    if (!take_item(item)) return;
    uvec4 point = frame_row(arguments.points_row + item.point);
    Actor actor = load_actor(item.actor);
    Node node = load_node(actor, item.node);

    uint kept = 0u;
    for (uint n = 0u; n < node.child_count; n++) {
        if (adds_to_winding(actor, node.first_child + n, xyz(point), point.w)) kept |= 1u << n;
    }
    descend_to(pack(item), actor, node, kept);
}

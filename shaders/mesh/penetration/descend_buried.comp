#version 450
// Takes each actor one level down its tree, to the clusters that may be buried in the other.
// Items are (pair, 0 for a or 1 for b, the other's root, node).

struct Descend {
    uint is_last_step;
};
#define ARGUMENTS Descend

#include "resources/kernel.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = turned(load_pair(item.x), item.y != 0u);
    // What has passed behind a surface may have left its box.
    Box around = is_surface_only(pair.b) ? EVERYWHERE : shifted(load_box(pair.b, item.z), pair.offset);
    Node node = load_node(pair.a, item.w);
    uint kept = 0u;
    for (uint n = 0u; n < node.child_count; n++) kept |= uint(overlap(load_box(pair.a, node.first_child + n), around)) << n;
    descend_to(item, pair.a, node, kept, arguments.is_last_step);
}

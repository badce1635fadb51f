#version 450
// BVH descent against a box: takes each actor one level down, to the clusters that may be buried in the other.

#include "resources/kernel.glsl"

void main() {
    InnerNode item;
    if (!take_item(item)) return;
    Pair pair = turned(load_pair(item.pair), item.side != 0u);
    // What has passed behind a surface may have left its box.
    Box around = is_surface_only(pair.b) && (item.flags & BURIED_WITHIN_BOX) == 0u ? EVERYWHERE : shifted(load_box(pair.b, pair.b.root), pair.offset);
    Node node = load_node(pair.a, item.node);
    uint kept = 0u;
    for (uint n = 0u; n < node.child_count; n++) kept |= uint(overlap(load_box(pair.a, node.first_child + n), around)) << n;
    descend_to(pack(item), pair.a, node, kept);
}

#version 450
// Temporal coherence: a pair's witness is two leaf parents whose clusters crossed in an earlier frame. They mostly still do,
// which settles the pair with no descent. This asks for the boxes of those clusters.

#include "resources/kernel.glsl"

void request_cluster_boxes(Actor actor, uint leaf_parent) {
    Node node = load_node(actor, leaf_parent);
    uint parent = node.is_cluster != 0u ? node.parent : leaf_parent;
    bool has_boxes = (actor.flags & ACTOR_BOUNDED_WHOLE) != 0u || load_node(actor, parent).joint_box_count == 0u;
    request_expansion(actor, parent, uint(!has_boxes));
}

void main() {
    NodePair item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.pair);
    request_cluster_boxes(pair.a, item.a);
    request_cluster_boxes(pair.b, item.b);
}

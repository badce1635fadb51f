#version 450
// The last step of the descent: pairs the clusters of two leaf parents whose boxes still overlap once they are skinned.

#include "bvh/children.glsl"

void main() {
    NodePair item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.pair);
    Node a = load_node(pair.a, item.a), b = load_node(pair.b, item.b);
    append_clusters(item.pair, near_children(item, a, b, BOUNDS_SLACK), a, b, 0u);
}

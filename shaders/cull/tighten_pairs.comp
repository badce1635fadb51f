#version 450
// Keeps the cluster pairs that still overlap once they are skinned. Items are (pair, a's cluster, b's, ...).

#include "resources/kernel.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.x);
    if (overlap(load_box(pair.a, item.y), shifted(load_box(pair.b, item.z), pair.offset))
        && is_skinned_for(item.x, load_cluster(pair.a, item.y))
        && is_skinned_for(item.x, load_cluster(pair.b, item.z))) {
        append(item);
    }
}

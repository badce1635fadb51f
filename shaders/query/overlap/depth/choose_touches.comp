#version 450
// Keeps the crossing that has its pair's best key.

#include "resources/kernel.glsl"
#include "resources/atomic_keys.glsl"

void main() {
    TrianglePair item;
    if (take_item(item) && key_of_crossing(item) == best_key(load_pair(item.pair), DEPTH)) append(item);
}

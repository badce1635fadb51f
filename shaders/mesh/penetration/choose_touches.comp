#version 450
// Keeps the crossing that has its pair's rank. Items are (pair, a's triangle, b's).

#include "resources/kernel.glsl"
#include "resources/ranks.glsl"

void main() {
    uvec4 item;
    if (take_item(item) && rank_of_crossing(item) == best_rank(load_pair(item.x), HOW_DEEP)) append(item);
}
